import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { nestling } from "../support/cli";
import { folderWith } from "../support/folder";

const sentence = "Bank B-ORG\nof I-ORG\nNorway I-ORG\n";

function project() {
  const cwd = folderWith({ "train.conll": `-DOCSTART- O\n\n${sentence}\n`.repeat(3) });
  mkdirSync(join(cwd, "out"));
  const NODE_OPTIONS = `--import ${new URL("../support/disturbedWrites.mjs", import.meta.url)}`;
  const run = async (command: string, FAULT?: string) =>
    (await nestling(command.split(" "), { cwd, env: FAULT && { NODE_OPTIONS, FAULT } })).status;
  return { cwd, run, written: () => readdirSync(join(cwd, "out")) };
}

test("a rename that Windows refuses for a moment is tried again, however long the process has run", async () => {
  const { cwd, run } = project();
  expect(await run("convert train.conll --to jsonl --out out/a.jsonl", "scanner")).toBe(0);
  expect(readFileSync(join(cwd, "out/a.jsonl"), "utf8")).toContain("Norway");
});

describe.skipIf(process.platform === "win32").each([
  ["convert train.conll --to brat --out out", 7],
  ["release train.conll --out out", 2],
])("%s, into a folder that exists", (command, files) => {
  test("shows no file after an early Ctrl+C, and can be run again", async () => {
    const { run, written } = project();
    expect(await run(command, "interrupt while writing")).not.toBe(0);
    expect(written().filter((name) => !name.startsWith("."))).toEqual([]);
    expect(await run(command)).toBe(0);
    expect(written()).toHaveLength(files);
  });

  test("finishes once the first file is in place", async () => {
    const { run, written } = project();
    expect(await run(command, "interrupt while renaming")).toBe(0);
    expect(written().filter((name) => !name.startsWith("."))).toHaveLength(files);
  });
});
