import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import tseslint from "typescript-eslint";

/** What each folder of server/src may import. The entry points (cli, lsp, worker) may import anything. */
const layers = {
  base: [],
  corpus: ["base"],
  tensor: [],
  scoring: ["base", "corpus"],
  formats: ["base", "corpus"],
  review: ["base", "corpus"],
  config: ["base", "corpus", "formats", "review"],
  protocol: ["corpus", "formats", "review", "scoring"],
  runtime: ["base", "tensor", "protocol"],
  models: ["base", "corpus", "tensor", "runtime", "protocol"],
  runs: ["base", "corpus", "formats", "config", "review", "scoring", "protocol"],
  report: ["base", "corpus", "formats", "config", "review", "scoring", "protocol", "runs"],
  training: ["base", "corpus", "tensor", "runtime", "models", "review", "scoring", "protocol", "runs"],
};
const folders = [...Object.keys(layers), "cli", "lsp", "worker"];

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
    rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
  },
  restrict(["server/src/{cli,lsp,worker}/**"], [onnxRuntime]),
  restrict(
    ["{client,webview}/src/**"],
    [{ regex: "server/src/(?!protocol/)", message: "The client and the webviews know only protocol/." }],
  ),
  layering,
);
