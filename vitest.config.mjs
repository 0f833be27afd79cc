import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.{ts,tsx}"],
    exclude: ["test/editor/**"],
    // One for each core. The default spares one, which on two cores doubles the wait.
    maxWorkers: "100%",
    env: {
      ORT_DISABLE_TELEMETRY: "1",
      // Or what a command prints would depend on how busy the machine is.
      NESTLING_NO_PROGRESS: "1",
      // Source that is imported by a test has no worker.js beside it.
      NESTLING_WORKER: fileURLToPath(new URL("dist/worker.js", import.meta.url)),
      NESTLING_CLI: fileURLToPath(new URL("dist/cli.js", import.meta.url)),
    },
    // Generous, because a timeout here only catches a hang: speed belongs in bench/.
    testTimeout: 600_000,
    hookTimeout: 180_000,
  },
});
