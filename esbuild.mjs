import { copyFileSync, existsSync, readdirSync, rmSync } from "node:fs";
import { build } from "esbuild";
import { writeNotices } from "./scripts/notices.mjs";
import { shipRuntime, THIS_PLATFORM } from "./scripts/runtime.mjs";

const common = { bundle: true, outdir: "dist", sourcemap: "linked", logLevel: "warning", metafile: true };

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

rmSync("dist", { recursive: true, force: true });
const results = await Promise.all([
  build({ ...node, entryPoints: { cli: "server/src/cli/main.ts" }, banner: { js: "#!/usr/bin/env node" } }),
  build({ ...node, entryPoints: { extension: "client/src/extension.ts", worker: "server/src/worker/main.ts" } }),
  build({ ...node, entryPoints: { runsThread: "server/src/lsp/runs/thread.ts" } }),
  build({ ...node, entryPoints: ["server/src/cli/progressThread.ts"] }),
  build({ ...node, entryPoints: { library: "server/src/library/main.ts" } }),
  build({ ...common, entryPoints: pages, platform: "browser", target: "es2022", minify: true }),
]);
copyFileSync("server/src/library/api.d.ts", "dist/library.d.ts");
shipRuntime(THIS_PLATFORM);
writeNotices(results.flatMap(({ metafile }) => Object.keys(metafile.inputs)));
