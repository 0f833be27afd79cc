import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.{ts,tsx}"],
    exclude: ["test/editor/**"],
    env: { ORT_DISABLE_TELEMETRY: "1" },
    // Generous, because a timeout here only catches a hang: speed belongs in bench/.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
