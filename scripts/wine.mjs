// Runs tests under Windows Node in Wine: those named as arguments, or else the command line's, the server's and the writers'.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, openSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { shipRuntime, THIS_PLATFORM } from "./runtime.mjs";

const NODE_VERSION = "20.20";
const TESTS = [
  "cli/corpusCommands",
  "cli/disturbedWrites",
  "cli/reading",
  "cli/review",
  "cli/suggest",
  "editing/",
  "formats/files",
  "lsp/annotate",
  "lsp/decide",
  "lsp/rename",
  "lsp/stdio",
  "project/released",
  "lsp/runs",
  "runs/claim",
  "runs/queue",
].map((name) => `test/${name}`);

const cache = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "nestling", "windows");
const node = join(cache, `node-${NODE_VERSION}`);
// Vitest compiles with Rolldown, whose Windows library needs a DLL that Wine 8 lacks.
const { version } = JSON.parse(readFileSync("node_modules/rolldown/package.json", "utf8"));
const rolldown = join(cache, `rolldown-${version}`);
const binding = join(rolldown, "node_modules/@rolldown/binding-wasm32-wasi");
const env = {
  ...process.env,
  WINEPREFIX: join(cache, "wine"),
  WINEDEBUG: "-all",
  NAPI_RS_NATIVE_LIBRARY_PATH: `Z:${binding}`,
};

function provide(path, program, args) {
  if (existsSync(path)) return;
  if (spawnSync(program, ["--version"]).error)
    throw new Error(`${program} is not on the PATH. See docs/development.md.`);
  execFileSync(program, args, { env, stdio: "inherit" });
}

mkdirSync(cache, { recursive: true });
const fromConda = "create --yes --quiet --no-deps --platform win-64 --channel conda-forge".split(" ");
provide(join(node, "node.exe"), "micromamba", [...fromConda, "--prefix", node, `nodejs=${NODE_VERSION}`]);
provide(binding, "npm", ["install", "--force", "--prefix", rolldown, `@rolldown/binding-wasm32-wasi@${version}`]);
provide(env.WINEPREFIX, "wine", ["winecfg", "-v", "win10"]);

// Windows Node cannot write to a Unix pipe.
mkdirSync("out", { recursive: true });
const log = resolve("out/windows.log");
const output = openSync(log, "w");
const given = process.argv.slice(2);
const tests = given.some((each) => each.startsWith("test/")) ? given : [...given, ...TESTS];
console.error(`The tests write to ${log}.`);
shipRuntime("win32-x64");
const vitest = "node_modules/vitest/vitest.mjs run --configLoader native --config test/wine.config.mjs".split(" ");
const { status } = spawnSync("wine", [join(node, "node.exe"), "--no-warnings", ...vitest, ...tests], {
  env,
  stdio: ["ignore", output, output],
});
shipRuntime(THIS_PLATFORM);
console.log(readFileSync(log, "utf8"));
process.exitCode = status ?? 1;
