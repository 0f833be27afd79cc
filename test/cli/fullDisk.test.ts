// Every writer under a file-size limit, where the system takes the first part of a write and refuses the rest.
import { spawnSync } from "node:child_process";
import { chmodSync, cpSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { cliPath, nestling } from "../support/cli";
import { folderWith } from "../support/folder";

const big = "Norway B-LOC\nvotes O\n\nBank B-ORG\nof I-ORG\nNorway I-ORG\n\n".repeat(500);

function project() {
  const cwd = folderWith({ "big.conll": big, "keep.jsonl": "old\n", "keep.html": "old\n" });
  cpSync(new URL("../runs/fixtures/finished", import.meta.url), join(cwd, "run"), { recursive: true });
  return cwd;
}

function snapshot(cwd) {
  const names = readdirSync(cwd, { recursive: true }).sort();
  return names.map((name) => [name, statSync(join(cwd, name)).isFile() && readFileSync(join(cwd, name), "utf8")]);
}

const limited = (cwd, command) =>
  spawnSync("bash", ["-c", `ulimit -f 4; "$0" "$1" ${command}`, process.execPath, cliPath], { cwd, encoding: "utf8" });

describe.skipIf(process.platform === "win32")("under a file-size limit", () => {
  test.each([
    "convert big.conll --to jsonl --out keep.jsonl --force",
    "convert big.conll --to brat --out pairs",
    "report run --no-projection --out keep.html --force",
    "export --model run --out onnx",
  ])("%s fails and changes nothing", (command) => {
    const cwd = project();
    const before = snapshot(cwd);
    expect(limited(cwd, command)).toMatchObject({ status: 1, stderr: expect.stringContaining("cannot be written") });
    expect(snapshot(cwd)).toEqual(before);
  });

  test.each(["convert big.conll --to jsonl", "suggest big.conll", "predict big.conll --model run --device cpu"])(
    "%s fails when its redirected output is cut",
    (command) => {
      const { status, stderr } = limited(project(), `${command} > out.jsonl`);
      expect([status, stderr]).toEqual([1, expect.stringContaining("The output cannot be written")]);
    },
  );

  test("train leaves no folder that looks like a run", () => {
    const cwd = project();
    expect(limited(cwd, "train --train big.conll --out new").status).toBe(1);
    expect(readdirSync(join(cwd, "new"))).toEqual(["run.partial"]);
  });
});

test.each([
  ["convert big.conll --to jsonl --out keep.jsonl", "keep.jsonl"],
  ["report run --no-projection --out keep.html", "keep.html"],
])("%s replaces a file only with --force, and never a read-only one", async (command, name) => {
  const cwd = project();
  const run = (more = "") => nestling(`${command} ${more}`.trim().split(" "), { cwd });
  expect(await run()).toMatchObject({ status: 1, stderr: expect.stringContaining("--force") });
  chmodSync(join(cwd, name), 0o444);
  expect(await run("--force")).toMatchObject({ status: 1, stderr: expect.stringContaining("read-only") });
  expect(readFileSync(join(cwd, name), "utf8")).toBe("old\n");
  chmodSync(join(cwd, name), 0o644);
  expect(await run("--force")).toMatchObject({ status: 0 });
  expect(await run()).toMatchObject({ status: 0 });
});
