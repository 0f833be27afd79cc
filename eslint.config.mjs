import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import tseslint from "typescript-eslint";
import { noCycle } from "./scripts/noCycle.mjs";

const labels = ["base", "corpus", "formats", "config", "decisions", "project"];

/** What each folder of server/src may import. The entry points (cli, lsp, worker) may import anything but each other. */
const layers = {
  base: [],
  corpus: ["base"],
  tensor: [],
  doubts: ["base", "corpus", "formats"],
  scoring: ["base", "corpus"],
  formats: ["base", "corpus"],
  decisions: ["base", "corpus"],
  ranking: ["base", "corpus"],
  config: ["base", "corpus", "formats"],
  protocol: ["corpus", "formats", "scoring"],
  project: ["base", "corpus", "formats", "config", "decisions"],
  merging: labels,
  editing: [...labels, "merging"],
  review: [...labels, "protocol", "ranking", "editing", "scoring", "doubts"],
  release: [...labels, "protocol", "review"],
  runtime: ["base", "tensor", "protocol"],
  models: ["base", "corpus", "tensor", "runtime", "protocol"],
  runs: [...labels, "protocol", "ranking", "review", "scoring"],
  prediction: ["base", "corpus", "protocol", "models", "runs"],
  report: [...labels, "protocol", "ranking", "scoring", "runs"],
  training: ["base", "corpus", "tensor", "runtime", "models", "scoring", "protocol", "runs"],
};
const folders = [...Object.keys(layers), "cli", "library", "lsp", "worker"];

const onnxRuntime = { regex: "^onnxruntime-", message: "Only runtime/ talks to ONNX Runtime." };
const restrict = (files, patterns) => ({ files, rules: { "no-restricted-imports": ["error", { patterns }] } });

const layering = Object.entries(layers).map(([layer, allowed]) => {
  const forbidden = folders.filter((folder) => folder !== layer && !allowed.includes(folder));
  const upward = { regex: `^(\\.\\./)+(${forbidden.join("|")})/`, message: "See docs/architecture.md." };
  return restrict([`server/src/${layer}/**`], layer === "runtime" ? [upward] : [upward, onnxRuntime]);
});

export default defineConfig(
  { ignores: ["dist", "out", ".vscode-test"] },
  js.configs.recommended,
  tseslint.configs.recommended,
  { languageOptions: { globals: globals.node }, rules: { eqeqeq: "error" } },
  {
    files: ["{server,client,webview}/src/**/*.{ts,tsx}", "bench/**/*.ts"],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    plugins: { nestling: { rules: { "no-cycle": noCycle } } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "nestling/no-cycle": "error",
    },
  },
  {
    files: ["server/src/**"],
    ignores: ["server/src/base/writing.ts"],
    rules: {
      "no-restricted-syntax": [
        "error",
        { selector: "Identifier[name=renameSync]", message: "Use base/writing.ts, which tries again on Windows." },
      ],
    },
  },
  restrict(["server/src/cli/**"], [onnxRuntime]),
  restrict(
    ["server/src/{lsp,worker}/**"],
    [onnxRuntime, { regex: "^(\\.\\./)+(cli|lsp|worker)/", message: "See docs/architecture.md." }],
  ),
  restrict(
    ["{client,webview}/src/**"],
    [{ regex: "server/src/(?!protocol/)", message: "The client and the webviews know only protocol/." }],
  ),
  layering,
);
