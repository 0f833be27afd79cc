import { execFileSync } from "node:child_process";
import { appendFileSync, existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { DecisionLog } from "../../server/src/decisions/log";
import { Placement } from "../../server/src/decisions/placement";
import { SentenceKeys } from "../../server/src/decisions/sentenceKeys";
import { settle } from "../../server/src/decisions/settle";
import { nestling } from "../support/cli";
import { folderWith } from "../support/folder";
import { conll, openProject } from "../support/project";
import { sentence } from "../support/sentences";

const BANK = "[ORG Oslo Bank] lends";
const LOG = ".nestling/decisions.jsonl";
const oslo = { start: 0, end: 1, type: "LOC" };
const start = (more = {}) => folderWith({ "a.conll": conll("[LOC Oslo] sleeps", BANK), ...more });

test("reading creates nothing, and a rejection survives a restart", async () => {
  const folder = start();
  const first = await openProject(folder);
  expect([first.suggestions("Bank"), existsSync(join(folder, ".nestling"))]).toEqual([["LOC Oslo"], false]);
  await first.decide("reject", "LOC Oslo", "Bank");
  expect((await openProject(folder)).find("Bank").labels.rejected).toEqual([oslo]);
});

describe("a decision stays with its sentence", () => {
  const documentsOf = (all: string[][]) => all.map((sentences) => ({ sentences: sentences.map(sentence) }));
  /** Where a decision about the first "Oslo" of a sentence stands after an edit, as [document, sentence, token]. */
  function placesAfter(
    before: string[][],
    [documentIndex, sentenceIndex]: number[],
    after: string[][],
    change = (key) => key,
  ) {
    const key = change(new SentenceKeys(documentsOf(before)).keyAt({ documentIndex, sentenceIndex }));
    const start = sentence(before[documentIndex][sentenceIndex]).tokens.indexOf("Oslo");
    const { sentences } = new Placement(documentsOf(after), [{ start, end: start + 1, text: "Oslo", sentence: key }]);
    return sentences.map(({ at, decisions: [decision] }) => [at.documentIndex, at.sentenceIndex, decision.start]);
  }

  test.each([
    [
      "when sentences are inserted and labels change",
      [[BANK]],
      [0, 0],
      [["x"], ["y", "[LOC Oslo Bank] lends"]],
      [[1, 1, 0]],
    ],
    ["among identical documents", [[BANK], [BANK]], [1, 0], [["x"], [BANK], [BANK]], [[2, 0, 0]]],
    ["when a copy of it appears earlier", [["x", BANK]], [0, 1], [[BANK], ["x", BANK]], [[1, 1, 0]]],
    ["when a new neighbour and a third copy follow", [[BANK, BANK]], [0, 1], [[BANK, BANK, "y", BANK]], [[0, 1, 0]]],
    ["when a third copy comes before", [[BANK, "x", BANK]], [0, 0], [[BANK, "y", BANK, "x", BANK]], [[0, 2, 0]]],
    ["when one more identical document follows", [[BANK], [BANK]], [1, 0], [[BANK], [BANK], [BANK]], [[1, 0, 0]]],
    ["and does not pass to a copy when its document is deleted", [["x", BANK], [BANK]], [0, 1], [[BANK]], []],
    ["when a word is corrected", [["x", "teh Oslo Bank lends"]], [0, 1], [["x", "the Oslo Bank lends"]], [[0, 1, 1]]],
    [
      "when a word is split",
      [["x", "inthe big Oslo Bank now"]],
      [0, 1],
      [["x", "in the big Oslo Bank now"]],
      [[0, 1, 3]],
    ],
    ["when it has no neighbours", [["teh Oslo Bank lends"]], [0, 0], [["y"], ["the Oslo Bank lends"]], [[1, 0, 1]]],
    ["but not when another takes its place", [["x", "the Oslo Bank lends"]], [0, 1], [["x", "an Oslo firm sells"]], []],
  ])("%s", (_, before, at, after, places) => expect(placesAfter(before, at, after)).toEqual(places));

  test("when a word is corrected, by a key of version 1", () => {
    const old = (key) => ({ ...key, sketch: undefined });
    expect(placesAfter([["x", "teh Oslo Bank"]], [0, 1], [["x", "the Oslo Bank"]], old)).toEqual([[0, 1, 1]]);
  });

  test("among five hundred identical sentences, each with a decision of its own", () => {
    const documents = documentsOf([Array(500).fill(BANK)]);
    const keys = new SentenceKeys(documents);
    const decisions = documents[0].sentences.map((_, sentenceIndex) => ({
      ...oslo,
      sentence: keys.keyAt({ documentIndex: 0, sentenceIndex }),
    }));
    expect(new Placement(documents, decisions).sentences.map(({ at }) => at.sentenceIndex)).toEqual([
      ...decisions.keys(),
    ]);
  });

  test("when its file is renamed, but it never reaches another file while its own is there", async () => {
    const folder = start({ "b.conll": conll(BANK) });
    await (await openProject(folder)).decide("reject", "LOC Oslo", "Bank");
    renameSync(join(folder, "a.conll"), join(folder, "c.conll"));
    const { find } = await openProject(folder);
    expect([0, 1].map((nth) => find("Bank", nth).labels.rejected)).toEqual([[], [oslo]]);
  });

  test("and one that cannot be placed is listed", async () => {
    const cwd = start();
    await (await openProject(cwd)).decide("reject", "LOC Oslo", "Bank");
    writeFileSync(join(cwd, "a.conll"), conll("[LOC Oslo] sleeps"));
    expect((await nestling(["check", "a.conll"], { cwd })).stdout).toMatch(
      /a.conll:1:1: warning: .*reject LOC "Oslo", by kim/,
    );
    renameSync(join(cwd, "a.conll"), join(cwd, "b.conll"));
    expect((await nestling(["check", "b.conll"], { cwd })).stdout).toMatch(/warning: a.conll no longer exists/);
  });
});

describe("settling", () => {
  const by = (author, verdict, more = {}) => ({
    id: author + verdict,
    step: author + verdict,
    author,
    verdict,
    ...oslo,
    ...more,
  });
  const [flat, nested] = [sentence(BANK), sentence("[ORG [LOC Oslo] Bank] lends")];
  const whole = (author, inner) => by(author, "complete", { end: 2, type: "ORG", inner });

  test("an accept that was written into the corpus lasts only while the corpus has the label", () => {
    const written = [by("kim", "accept", { inCorpus: true }), { ...whole("kim", [oslo]), step: "kimaccept" }];
    expect(settle(flat, written)).toMatchObject({ entities: flat.entities, decisions: [], complete: [] });
    expect(settle(nested, written).complete).toHaveLength(1);
  });

  test("a label beats a rejection", () =>
    expect(settle(nested, [by("kim", "reject")])).toMatchObject({ ...nested, rejected: [] }));

  test.each([
    ["a reject", by("sam", "reject")],
    ["another type", by("sam", "accept", { type: "GPE" })],
    ["a card without it", whole("sam", [])],
  ])("an accept is disputed by %s, and is then no label although the file has it", (_, other) => {
    const accept = by("kim", "accept", { inCorpus: true });
    expect(settle(nested, [accept, other])).toMatchObject({
      entities: flat.entities,
      complete: [],
      disputes: [{ sides: [accept, other] }],
    });
    expect(settle(nested, [other, { ...accept, overrules: [other.id] }])).toMatchObject({ ...nested, disputes: [] });
  });
});

test("a change of mind overrules, and undoing it restores the first decision", async () => {
  const folder = start({ "nestling.json": '{ "nesting": "decisions" }' });
  const first = await openProject(folder);
  await first.decide("reject", "LOC Oslo", "Bank");
  await first.decide("accept", "LOC Oslo", "Bank");
  const second = await openProject(folder);
  expect(second.labels("Bank")).toEqual(["ORG Oslo Bank", "LOC Oslo"]);
  await second.undo();
  expect(second.find("Bank").labels).toMatchObject({ entities: [{ type: "ORG" }], rejected: [oslo] });
});

test("undo passes over other people's steps, and a second author gets a file of their own", async () => {
  const folder = start();
  const [kim, sam] = [await openProject(folder), await openProject(folder, { author: "Sam Ødegård" })];
  await kim.decide("accept", "LOC Oslo", "Bank");
  await sam.decide("reject", "ORG Bank", "Bank");
  expect([await kim.undo(), await kim.undo()]).toEqual(["accepting LOC: Oslo", undefined]);
  expect(new DecisionLog(folder).about("a.conll").map(({ author }) => author)).toEqual(["Sam Ødegård"]);
  expect(readdirSync(join(folder, ".nestling", "decisions"))).toEqual(["sam-ødegård.jsonl"]);
});

test("the author is git's user.name", async () => {
  const folder = start();
  for (const args of [["init"], ["config", "user.name", "second reviewer"]])
    execFileSync("git", args, { cwd: folder, stdio: "pipe" });
  const { writer, project } = await openProject(folder, { author: "" });
  expect(writer.authorIn(project)).toBe("second reviewer");
});

test("conflict markers and a torn line are named, and everything readable counts", async () => {
  const cwd = start();
  const { decide, project } = await openProject(cwd);
  await decide("reject", "LOC Oslo", "Bank");
  const damaged = `<<<<<<< HEAD\r\n${readFileSync(join(cwd, LOG), "utf8")}=======\n>>>>>>> theirs\n{"version":1,"id`;
  writeFileSync(join(cwd, LOG), damaged);
  await decide("reject", "ORG Bank", "Bank");

  expect(new DecisionLog(cwd).about("a.conll")).toHaveLength(2);
  expect(project.problems.map(({ line, message }) => [line, message.includes("conflict marker")])).toEqual([
    [1, true],
    [3, true],
    [4, true],
    [5, false],
  ]);
  expect(readFileSync(join(cwd, LOG), "utf8").startsWith(damaged)).toBe(true);
  expect(await nestling(["check", "a.conll"], { cwd })).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("decisions.jsonl:5:1: error"),
  });
  expect((await nestling(["suggest", "a.conll"], { cwd })).stderr).toMatch(
    /decisions.jsonl:1:1: warning: This is a git conflict marker/,
  );
});

test("a file from a newer version is refused and left untouched", async () => {
  const folder = start();
  const { decide } = await openProject(folder);
  await decide("reject", "LOC Oslo", "Bank");
  appendFileSync(join(folder, LOG), '{"version":3}\n');
  const before = readFileSync(join(folder, LOG), "utf8");
  await expect(decide("accept", "LOC Oslo", "Bank")).rejects.toThrow(
    /decisions.jsonl:2 was written by a newer Nestling/,
  );
  expect(readFileSync(join(folder, LOG), "utf8")).toBe(before);
});
