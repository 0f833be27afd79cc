import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { createMessageConnection } from "vscode-languageserver/node";
import { reviewRequest, type Queue, type Target } from "../../../server/src/protocol/reviewPanel";
import { DecisionLog } from "../../../server/src/review/decisions";
import { readDataset } from "../../../server/src/runs/dataset";
import { cliPath, nestling } from "../../support/cli";
import { folderWith } from "../../support/folder";
import { editorWith } from "../fakeEditor";
import { columns } from "../samples";
import { ALL, conll } from "./reviewer";

/** Loaded into the server, it sends SIGKILL just before the nth call of a function of `fs` on a matching path. */
const KILLER = `
  const fs = require("node:fs");
  let [name, pattern, calls] = JSON.parse(process.env.KILL_AT);
  const original = fs[name];
  fs[name] = (...args) => {
    if (new RegExp(pattern).test(args[0]) && --calls === 0) process.kill(process.pid, "SIGKILL");
    return original(...args);
  };`;

/** The built server, as one window's review panel talks to it. */
async function windowOn(folder: string, killAt?: readonly [name: string, path: string, nth: number]) {
  const preload = killAt ? ["--require", join(folderWith({ "killer.cjs": KILLER }), "killer.cjs")] : [];
  const server = spawn(process.execPath, [...preload, cliPath, "lsp", "--stdio"], {
    stdio: ["pipe", "pipe", "inherit"],
    env: { ...process.env, KILL_AT: JSON.stringify(killAt) },
  });
  const connection = createMessageConnection(server.stdout, server.stdin);
  onTestFinished(() => void server.kill());
  const messages: string[] = [];
  connection.onNotification("window/showMessage", ({ message }) => void messages.push(message));
  connection.listen();
  const rootUri = pathToFileURL(folder).href;
  await connection.sendRequest("initialize", { processId: null, rootUri, capabilities: {} });
  await connection.sendNotification("initialized", {});
  const question = { corpus: join(folder, "a.conll"), filter: ALL, skipped: [] };
  const queue = () => connection.sendRequest<Queue>(reviewRequest("queue"), question);
  return {
    server,
    messages,
    queue,
    targets: async () => (await queue()).group!.mentions.map(({ target }) => target),
    decide: (verdict: string, targets: Target[]) =>
      connection.sendRequest(reviewRequest("decide"), { verdicts: targets.map((each) => ({ ...each, verdict })) }),
  };
}

const names = ["a.conll", "b.conll", "c.conll"];
const accepted = columns.replace("Norway I-ORG", "Norway I-ORG|B-LOC");

test.each([
  ["before it replaces the first file", ["renameSync", "\\.conll", 1], 0, columns],
  ["between two files", ["renameSync", "\\.conll", 3], 2, columns],
  ["before it records the decisions", ["appendFileSync", "decisions", 1], 3, columns],
  ["before it closes its journal", ["rmSync", "journal", 1], 3, accepted],
] as const)("a server killed in a bulk accept %s leaves all or nothing", async (_, killAt, written, outcome) => {
  const folder = folderWith(Object.fromEntries(names.map((name) => [name, columns])));
  const texts = () => names.map((name) => readFileSync(join(folder, name), "utf8"));
  const doomed = await windowOn(folder, killAt);
  void doomed.decide("accept", await doomed.targets());
  expect(await once(doomed.server, "exit")).not.toEqual([0, null]);
  expect(texts().sort()).toEqual(names.map((_, index) => (index < written ? accepted : columns)).sort());

  const restarted = await windowOn(folder);
  const isKept = outcome === accepted;
  expect((await restarted.queue()).counts).toMatchObject({ accepted: isKept ? 3 : 0, left: isKept ? 0 : 3 });
  expect(texts()).toEqual([outcome, outcome, outcome]);
  expect(restarted.messages).toEqual(isKept ? [] : ["An interrupted bulk action was rolled back."]);
  expect(readdirSync(folder).sort()).toEqual([".nestling", ...names]);
  expect(readdirSync(join(folder, ".nestling", "journal"))).toEqual([]);
});

test("two windows that decide in one file at once, while the command line reads it, lose no decision", async () => {
  const banks = Array.from({ length: 24 }, (_, index) => `[ORG Bank of Norway] lends ${index}`);
  const folder = folderWith({ "a.conll": conll("[LOC Norway] votes", ...banks) });
  const windows = await Promise.all([windowOn(folder), windowOn(folder)]);
  const targets = await windows[0].targets();
  const decideHalf = async (window: (typeof windows)[0], half: number) => {
    for (const [index, target] of targets.slice(half * 12, half * 12 + 12).entries()) {
      const attempt = (): Promise<unknown> =>
        window
          .decide(index % 3 === 0 ? "reject" : "accept", [target])
          .catch((error) => (error.message.endsWith("Try again.") ? attempt() : Promise.reject(error)));
      await attempt();
    }
  };
  const suggest = () => nestling(["suggest", "a.conll"], { cwd: folder });
  const [meanwhile] = await Promise.all([suggest(), ...windows.map(decideHalf)]);

  expect(meanwhile.status).toBe(0);
  expect(new DecisionLog(folder).standing()).toHaveLength(24);
  for (const { queue } of windows) expect((await queue()).counts).toMatchObject({ accepted: 16, rejected: 8, left: 0 });
  expect((await suggest()).stderr).toBe("0 suggestions in 25 sentences.\n");
});

test("conflict markers and a torn line in the decisions file are named, and cost no decision", async () => {
  const folder = folderWith(Object.fromEntries(names.map((name) => [name, columns])));
  const path = join(folder, ".nestling", "decisions.jsonl");
  const window = await windowOn(folder);
  const [first, second, third] = await window.targets();
  await window.decide("reject", [first!, second!]);
  const [ours, theirs] = readFileSync(path, "utf8").split("\n");
  const damaged = `<<<<<<< HEAD\n${ours}\n=======\n${theirs}\n>>>>>>> other\n${ours!.slice(0, 40)}`;
  writeFileSync(path, damaged);

  const { status, stderr } = await nestling(["suggest", ...names], { cwd: folder });
  expect(status).toBe(0);
  expect(stderr).toMatch(/decisions.jsonl:1:1: warning: This is a git conflict marker[^]*:6:1: [^]*\n1 suggestion /);
  await window.decide("reject", [third!]);
  expect((await window.queue()).counts).toMatchObject({ rejected: 3, left: 0 });
  expect(readFileSync(path, "utf8").startsWith(`${damaged}\n`)).toBe(true);
});

test("those in the audit's file are named too, in the editor and on the command line", async () => {
  const editor = await editorWith({ "a.conll": columns, ".nestling/audit.jsonl": '<<<<<<< HEAD\n{"vers' }).open(
    "a.conll",
  );
  expect(editor.diagnostics(".nestling/audit.jsonl").map(({ range }) => range.start.line)).toEqual([0, 1]);
  const { stderr } = await nestling(["suggest", "a.conll"], { cwd: editor.folder });
  expect(stderr).toMatch(/audit.jsonl:1:1: warning: [^]*audit.jsonl:2:1: /);
  expect(readDataset({ train: [editor.path("a.conll")], dev: [editor.path("a.conll")] }).notices).toContainEqual(
    expect.stringMatching(/2 damaged line.*audit.jsonl/),
  );
});
