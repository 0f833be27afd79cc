// Bundles one benchmark and runs it. out/bench/ gets the build and the runtime too, so it can be copied to another machine.
import { spawnSync } from "node:child_process";
import { cpSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { build } from "esbuild";

const [name, entry, ...args] = process.argv.slice(2);
const FOLDER = join("out", "bench");
const outfile = join(FOLDER, `${name}.js`);

await build({
  entryPoints: [entry],
  outfile,
  bundle: true,
  platform: "node",
  mainFields: ["module", "main"],
  external: ["onnxruntime-node", "canvas"],
  logLevel: "warning",
});
cpSync("dist", FOLDER, { recursive: true });
cpSync(join("examples", "conll", "train.conll"), join(FOLDER, "sample.conll"));
for (const file of readdirSync(dirname(entry)).filter((file) => file.endsWith(".py"))) {
  cpSync(join(dirname(entry), file), join(FOLDER, file));
}
process.exitCode = spawnSync(process.execPath, ["--expose-gc", outfile, ...args], { stdio: "inherit" }).status ?? 1;
