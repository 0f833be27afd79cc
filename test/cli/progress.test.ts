import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cliPath } from "../support/cli";
import { folderWith } from "../support/folder";

/** Once the command has started, it never returns to its event loop. */
const busy = `const fs = require("fs"), { statSync } = fs;
  if (require("worker_threads").isMainThread)
    fs.statSync = (path, ...rest) => { while (String(path).endsWith("out.jsonl")); return statSync(path, ...rest); };`;

test.skipIf(process.platform === "win32").each(["SIGINT", "SIGTERM"] as const)(
  "a command that computes shows progress, and %s stops it before it writes",
  async (signal) => {
    const cwd = folderWith({ "a.conll": "Oslo B-LOC\n", "busy.cjs": busy });
    const args = ["-r", "./busy.cjs", cliPath, ..."convert a.conll --to jsonl --out out.jsonl".split(" ")];
    const child = spawn(process.execPath, args, { cwd, env: { ...process.env, NESTLING_NO_PROGRESS: "" } });
    const [line] = await once(child.stderr, "data");
    child.kill(signal);
    expect(String(line)).toMatch(/^nestling convert \[\d+ s\] \w+.*\n$/);
    expect(await once(child, "exit")).toEqual([null, signal]);
    expect(existsSync(join(cwd, "out.jsonl"))).toBe(false);
  },
);

test("the display neither keeps a command alive nor touches its output", () => {
  const cwd = folderWith({ "a.conll": "Oslo B-LOC\n" });
  const env = { ...process.env, NESTLING_NO_PROGRESS: "" };
  const { status, stdout } = spawnSync(process.execPath, [cliPath, "stats", "a.conll", "--json"], { cwd, env });
  expect([status, JSON.parse(String(stdout)).entities]).toEqual([0, 1]);
});
