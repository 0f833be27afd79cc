import { cpSync, existsSync, readdirSync, rmSync } from "node:fs";
import { build } from "esbuild";

const common = { bundle: true, outdir: "dist", sourcemap: "linked", logLevel: "warning" };

const node = {
  ...common,
  platform: "node",
  target: "node20",
  // The CommonJS entry of some libraries is UMD, whose requires cannot be bundled.
  mainFields: ["module", "main"],
  external: ["vscode", "onnxruntime-node"],
};

/** Each folder of webview/src with a main.tsx is a page. */
const pages = readdirSync("webview/src")
  .map((name) => ({ in: `webview/src/${name}/main.tsx`, out: `webview/${name}` }))
  .filter((page) => existsSync(page.in));

/** Ships this platform's ONNX Runtime inside dist/, so that no user runs its downloading install script. */
function copyRuntime() {
  const parts = [
    "onnxruntime-common/package.json",
    "onnxruntime-common/dist/cjs",
    "onnxruntime-node/package.json",
    "onnxruntime-node/dist",
    `onnxruntime-node/bin/napi-v6/${process.platform}/${process.arch}`,
  ];
  for (const part of parts.filter((part) => existsSync(`node_modules/${part}`))) {
    cpSync(`node_modules/${part}`, `dist/node_modules/${part}`, { recursive: true, dereference: true });
  }
}

rmSync("dist", { recursive: true, force: true });
await Promise.all([
  build({ ...node, entryPoints: { cli: "server/src/cli/main.ts" }, banner: { js: "#!/usr/bin/env node" } }),
  build({ ...node, entryPoints: { extension: "client/src/extension.ts", worker: "server/src/worker/main.ts" } }),
  build({ ...node, entryPoints: { runsThread: "server/src/lsp/runs/thread.ts" } }),
  build({ ...common, entryPoints: pages, platform: "browser", target: "es2022", minify: true }),
]);
copyRuntime();
