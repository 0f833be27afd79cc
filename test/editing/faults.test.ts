import { spawnSync } from "node:child_process";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DecisionLog } from "../../server/src/decisions/log";
import { Journal } from "../../server/src/editing/journal";
import { columns } from "../lsp/samples";
import { cliPath, nestling } from "../support/cli";
import { folderWith } from "../support/folder";
import { conll, corpusBytes, openProject } from "../support/project";

/** Loaded into the process, it sends SIGKILL just before the nth call of a function of `fs` on a matching path. */
const KILLER = `
  const fs = require("node:fs");
  let [name, pattern, calls] = JSON.parse(process.env.KILL_AT);
  const original = fs[name];
  fs[name] = (...args) => {
    if (new RegExp(pattern).test(args[0]) && --calls === 0) process.kill(process.pid, "SIGKILL");
    return original(...args);
  };`;

const names = ["a.conll", "b.conll", "c.conll"];
const accepted = columns.replace("Norway I-ORG", "Norway I-ORG|B-LOC");
/** It fits the first question, whichever kind that is. */
const input = JSON.stringify({ id: "q1", accept: true, inner: [{ start: 3, end: 4, type: "LOC" }] }) + "\n";
const review = [cliPath, "review", ".", "--jsonl"];

test.each([
  ["before it replaces the first file", ["renameSync", "\\.conll", 1], 0, columns],
  ["between two files", ["renameSync", "\\.conll", 3], 2, columns],
  ["before it records the decisions", ["appendFileSync", "decisions", 1], 3, columns],
  ["before it closes its journal", ["renameSync", "journal.*json$", 1], 3, accepted],
] as const)("a process killed in a step %s leaves all or nothing", async (_, killAt, written, outcome) => {
  const cwd = folderWith(Object.fromEntries(names.map((name) => [name, columns])));
  const texts = () => names.map((name) => corpusBytes(cwd)[name]);
  const killer = join(folderWith({ "killer.cjs": KILLER }), "killer.cjs");
  const env = { ...process.env, KILL_AT: JSON.stringify(killAt) };
  expect(spawnSync(process.execPath, ["--require", killer, ...review], { cwd, env, input }).status).not.toBe(0);
  expect(texts().sort()).toEqual(names.map((_, index) => (index < written ? accepted : columns)).sort());

  // One case waits for the dead process's lock to lapse. The others need not.
  if (written !== 2) rmSync(join(cwd, ".nestling", "journal", "lock"), { recursive: true });
  const { stderr } = await nestling(["review", ".", "--status"], { cwd });
  expect(texts()).toEqual([outcome, outcome, outcome]);
  expect(stderr.includes("rolled back")).toBe(outcome === columns);
  expect([readdirSync(cwd).sort(), new Journal(cwd).openSteps]).toEqual([[".nestling", ...names], []]);
});

test.skipIf(process.platform === "win32").each([
  ["a corpus file", { "a.conll": columns, "b.conll": `${columns}\n${"a O\n\n".repeat(2000)}` }],
  ["the log", { "a.conll": Array(20).fill(columns).join("\n") }],
])("a step that runs out of room in %s changes nothing", (_, files) => {
  const cwd = folderWith(files);
  const { stdout } = spawnSync("bash", ["-c", 'ulimit -f 4; "$@"', "-", process.execPath, ...review], {
    cwd,
    input,
    encoding: "utf8",
  });
  expect(JSON.parse(stdout.trim().split("\n")[1])).toMatchObject({
    kind: "error",
    message: expect.stringContaining("cannot be written"),
  });
  const log = new DecisionLog(cwd);
  expect([corpusBytes(cwd), log.kept, log.problems, new Journal(cwd).openSteps]).toEqual([files, [], [], []]);
});

test("two windows that decide in one file at once lose no decision", async () => {
  const banks = Array.from({ length: 24 }, (_, index) => `[ORG Bank of Norway] lends ${index} .`);
  const folder = folderWith({ "a.conll": conll("[LOC Norway] votes", ...banks) });
  const decideHalf = async (half: number) => {
    const { decide } = await openProject(folder);
    for (let index = 12 * half; index < 12 * half + 12; index++)
      await decide(index % 3 ? "accept" : "reject", "LOC Norway", `lends ${index} .`);
  };
  await Promise.all([0, 1].map(decideHalf));
  expect([new DecisionLog(folder).kept.length, corpusBytes(folder)["a.conll"].match(/\|B-LOC/g).length]).toEqual([
    24, 16,
  ]);
});
