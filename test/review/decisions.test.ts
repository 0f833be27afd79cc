import { execFileSync } from "node:child_process";
import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { DecisionLog } from "../../server/src/review/decisions";
import { folderWith } from "../support/folder";
import { sentence } from "../support/sentences";

const BANK = "[ORG Oslo Bank] lends";
const oslo = { start: 0, end: 1, type: "LOC" };
const at = (documentIndex: number, sentenceIndex: number) => ({ documentIndex, sentenceIndex });

const placed = (log: DecisionLog, documents = [[BANK]], name = "a.conll") =>
  log.forFile({
    textPath: join(log.root, name),
    documents: documents.map((sentences) => ({ sentences: sentences.map(sentence) })),
  });

const decide = (log: DecisionLog, verdict: "accept" | "reject", entity = oslo) =>
  log.record([placed(log).draft(at(0, 0), verdict, entity)]);

const afterRestart = (root: string) => placed(new DecisionLog(root)).at(at(0, 0));

test("reading creates nothing, and a rejection survives a restart", () => {
  const log = new DecisionLog(folderWith());
  expect(existsSync(join(log.root, ".nestling"))).toBe(false);
  decide(log, "reject");
  expect(afterRestart(log.root).rejected).toEqual([oslo]);
});

describe("a decision stays with its sentence", () => {
  function rejectedAfterEdit(before: string[][], position: ReturnType<typeof at>, after: string[][]) {
    const log = new DecisionLog(folderWith());
    log.record([placed(log, before).draft(position, "reject", oslo)]);
    const decisions = placed(log, after);
    return after.map((sentences, d) => sentences.map((_, s) => decisions.at(at(d, s)).rejected.length));
  }

  test("when documents and sentences are inserted and labels change", () =>
    expect(rejectedAfterEdit([[BANK]], at(0, 0), [["x"], ["y", "[LOC Oslo Bank] lends"]])).toEqual([[0], [0, 1]]));

  test("among identical documents", () =>
    expect(rejectedAfterEdit([[BANK], [BANK]], at(1, 0), [["x"], [BANK], [BANK]])).toEqual([[0], [0], [1]]));

  test("when a copy of it appears earlier", () =>
    expect(rejectedAfterEdit([["x", BANK]], at(0, 1), [[BANK], ["x", BANK]])).toEqual([[0], [0, 1]]));

  test("and does not pass to a copy when its document is deleted", () =>
    expect(rejectedAfterEdit([["x", BANK], [BANK]], at(0, 1), [[BANK]])).toEqual([[0]]));

  test("but not when its words change", () =>
    expect(rejectedAfterEdit([[BANK]], at(0, 0), [["[ORG Riga Bank] lends"]])).toEqual([[0]]));

  test("and with its file", () => {
    const log = new DecisionLog(folderWith());
    decide(log, "reject");
    expect(placed(log, [[BANK]], "b.conll").at(at(0, 0)).rejected).toEqual([]);
  });
});

test("an accept that was written into the corpus lasts only while the corpus has the label", () => {
  const log = new DecisionLog(folderWith());
  log.record([placed(log).draft(at(0, 0), "accept", oslo, { inCorpus: true })]);
  expect(placed(log).at(at(0, 0))).toMatchObject({ accepted: [], decisions: [] });
  expect(placed(log, [["[ORG [LOC Oslo] Bank] lends"]]).at(at(0, 0)).decisions).toHaveLength(1);
});

test("a label beats a rejection", () => {
  const log = new DecisionLog(folderWith());
  decide(log, "reject");
  expect(placed(log, [["[ORG [LOC Oslo] Bank] lends"]]).at(at(0, 0)).rejected).toEqual([]);
});

test("a change of mind overrules, and taking it back restores the first decision", () => {
  const log = new DecisionLog(folderWith());
  decide(log, "reject");
  decide(log, "accept");
  expect(afterRestart(log.root)).toMatchObject({ accepted: [oslo], rejected: [], disagreements: [] });
  log.takeBack(log.lastStep());
  expect(afterRestart(log.root)).toMatchObject({ accepted: [], rejected: [oslo] });
});

test("a bulk action is one step, and undo passes over other people's decisions", () => {
  const mine = new DecisionLog(folderWith(), "me");
  const file = placed(mine, [[BANK, BANK]]);
  const step = mine.record([at(0, 0), at(0, 1)].map((position) => file.draft(position, "reject", oslo)));
  decide(new DecisionLog(mine.root, "you"), "reject", { ...oslo, start: 1, end: 2 });
  expect(mine.refresh()).toBe(true);
  expect(mine.lastStep()).toEqual(step);
  mine.takeBack(step);
  expect(mine.lastStep()).toEqual([]);
  expect(new DecisionLog(mine.root).standing().map(({ author }) => author)).toEqual(["you"]);
});

test("two windows append without losing each other's lines", () => {
  const one = new DecisionLog(folderWith());
  const two = new DecisionLog(one.root);
  for (const log of [one, two, one])
    log.record([placed(log, [[BANK]], `${log.standing().length}`).draft(at(0, 0), "reject", oslo)]);
  expect(one.standing()).toHaveLength(3);
});

test("conflict markers and a torn line are named, and everything readable counts", () => {
  const log = new DecisionLog(folderWith());
  decide(log, "reject");
  const damaged = `<<<<<<< HEAD\r\n${readFileSync(log.path, "utf8")}=======\n>>>>>>> theirs\n{"version":1,"id`;
  writeFileSync(log.path, damaged);
  decide(log, "accept", { ...oslo, start: 1, end: 2 });

  const reread = new DecisionLog(log.root);
  expect(reread.standing()).toHaveLength(2);
  expect(reread.problems.map(({ line, message }) => [line, message.includes("conflict marker")])).toEqual([
    [1, true],
    [3, true],
    [4, true],
    [5, false],
  ]);
  expect(readFileSync(log.path, "utf8").startsWith(damaged)).toBe(true);
});

test("a file from a newer version is refused and left untouched", () => {
  const log = new DecisionLog(folderWith());
  decide(log, "reject");
  appendFileSync(log.path, '{"version":2}\n');
  const before = readFileSync(log.path, "utf8");
  expect(() => decide(log, "accept")).toThrow(/decisions.jsonl:2 was written by a newer Nestling/);
  expect(readFileSync(log.path, "utf8")).toBe(before);
});

test("git merges two branches' decisions, and their disagreement shows until someone settles it", () => {
  const root = folderWith({ "a.conll": "" });
  const git = (command: string) =>
    execFileSync("git", `-c user.name=t -c user.email=t@example.org -c commit.gpgsign=false ${command}`.split(" "), {
      cwd: root,
      stdio: "pipe",
    });
  const commit = () => ["add -A", "commit -m decisions"].forEach(git);
  const bank = { start: 1, end: 2, type: "ORG" };
  git("init -b main");
  commit();
  git("checkout -b other");
  decide(new DecisionLog(root, "one"), "accept");
  decide(new DecisionLog(root, "one"), "reject", bank);
  commit();
  git("checkout main");
  decide(new DecisionLog(root, "two"), "reject");
  commit();
  git("merge other -m merge");

  const log = new DecisionLog(root);
  const merged = afterRestart(root);
  expect(log.problems).toEqual([]);
  expect(merged).toMatchObject({ accepted: [], rejected: [bank] });
  expect(merged.disagreements.map((sides) => sides.map(({ author, verdict }) => `${author} ${verdict}s`))).toEqual([
    ["one accepts", "two rejects"],
  ]);
  decide(log, "accept");
  expect(afterRestart(root)).toMatchObject({ accepted: [oslo], disagreements: [] });
});
