// For scripts/wine.mjs. Rolldown's WebAssembly build compiles, but finds no file by a Windows path, so Node does that.
import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import config from "../vitest.config.mjs";

function resolveId(name, importer) {
  if (/^\.\.?\//.test(name)) {
    const path = resolve(dirname(importer), name).replaceAll("\\", "/");
    return [`${path}.ts`, `${path}/index.ts`, path].find((each) => existsSync(each));
  }
  if (/^[@a-z][^:]*$/.test(name)) return fileURLToPath(import.meta.resolve(name)).replaceAll("\\", "/");
}

export default { ...config, plugins: [{ name: "resolve-in-node", enforce: "pre", resolveId }] };
