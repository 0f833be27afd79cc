import { execSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { folderWith } from "../support/folder";
import { tinyCorpus } from "../support/tinyCorpus";

const repository = join(import.meta.dirname, "../..");

function installAndUse(source) {
  const cwd = folderWith({ ...tinyCorpus, "package.json": "{}" });
  // Nothing of the checkout may help: no worker, and none of the settings that npm passes on to scripts.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(NESTLING|ONNXRUNTIME|npm_config_allow)/.test(name)),
  );
  const run = (command) => execSync(command, { cwd, env, encoding: "utf8", stdio: "pipe" });
  run(`npm install "${source}"`);
  run("npx --no nestling train --train train.conll --epochs 2 --device cpu --out run");
  return run("npx --no nestling suggest train.conll --device cpu --model run");
}

// Packing builds anew, which would pull dist/ from under the other tests, so both work on a clone of the last commit.
const onRequest = test.runIf(process.env.NESTLING_TEST_INSTALL === "1");

onRequest("the command line installs from a git URL, then trains and suggests", { timeout: 900_000 }, () => {
  expect(installAndUse(`git+${pathToFileURL(repository)}`)).toContain('"score"');
});

onRequest("it does from the tarball of npm pack too", { timeout: 900_000 }, () => {
  const cwd = folderWith();
  execSync(`git clone --quiet "${repository}" . && npm ci`, { cwd, stdio: "pipe" });
  const tarball = execSync("npm pack --silent", { cwd, encoding: "utf8" }).trim().split("\n").at(-1);
  expect(installAndUse(join(cwd, tarball))).toContain('"score"');
});
