import { join } from "node:path";
import { expect, test } from "vitest";
import { readCorpus } from "../../server/src/formats/readCorpus";
import { DecisionLog } from "../../server/src/review/decisions";
import { readDataset } from "../../server/src/runs/dataset";
import { folderWith } from "../support/folder";

const document = (name: string) => `-DOCSTART- O\n\n${name} B-ORG|B-LOC\nBank I-ORG\n\nin O\n${name} B-LOC\n\n`;
const twenty = Array.from({ length: 20 }, (_, index) => document(`Town${index}`)).join("");

test("with no dev set, whole documents are held out with all their labels, and training sees flat ones", () => {
  const { train, dev, notices } = readDataset({ train: [join(folderWith({ "a.conll": twenty }), "a.conll")] });
  expect(dev.map(({ tokens }) => tokens.join(" "))).toEqual(["Town9 Bank", "in Town9", "Town19 Bank", "in Town19"]);
  expect([dev[0].entities.length, train[0].entities.length, train.length]).toEqual([2, 1, 36]);
  expect(notices).toEqual([expect.stringContaining("4 training sentences are held out")]);
});

test("a dev set whose entities nearly all occur in training draws a warning", () => {
  const path = join(folderWith({ "a.conll": twenty }), "a.conll");
  expect(readDataset({ train: [path], dev: [path] }).notices).toEqual([
    expect.stringContaining("100% of the dev entities"),
  ]);
});

test("only keep-inner takes the decisions: accepted spans as labels and rejected ones as negatives", () => {
  const root = folderWith({ "nestling.json": '{"version":1}', "a.conll": "Bank B-ORG\nof I-ORG\nOslo I-ORG\n" });
  const path = join(root, "a.conll");
  const log = new DecisionLog(root);
  const [decisions, at] = [log.forFile(readCorpus([path]).files[0]), { documentIndex: 0, sentenceIndex: 0 }];
  const [oslo, bank] = [
    { start: 2, end: 3, type: "LOC" },
    { start: 0, end: 1, type: "ORG" },
  ];
  log.record([decisions.draft(at, "accept", oslo), decisions.draft(at, "reject", bank)]);

  const outer = { start: 0, end: 3, type: "ORG" };
  const under = (supervision) => readDataset({ train: [path], dev: [path], supervision }).train[0];
  expect(under("keep-inner")).toMatchObject({ entities: [outer, oslo], rejected: [bank] });
  expect(under("flat")).toEqual({ tokens: ["Bank", "of", "Oslo"], entities: [outer] });
});

test("a topic can be the dev set, whole and in every language", () => {
  const pair = (topic, language, name) => ({
    [`${topic}/raw/${language}/1.txt`]: `1\n${language}\n2019-01-01\nhttp://example.org\n${name}\n`,
    [`${topic}/annotated/${language}/1.out`]: `1\n${name}\t${name}\tLOC\tLOC-1\n`,
  });
  const folder = folderWith({
    ...pair("ports", "pl", "Gdynia"),
    ...pair("hills", "pl", "Tatry"),
    ...pair("hills", "cs", "Brdy"),
  });
  const { train, dev } = readDataset({ train: [folder], devTopic: "hills" });
  expect([train, dev].map((part) => part.flatMap(({ tokens }) => tokens))).toEqual([["Gdynia"], ["Brdy", "Tatry"]]);
  expect(() => readDataset({ train: [folder], devTopic: "seas" })).toThrow("No training document is on the topic seas");
});

test("types outside the target tagset are trained on but not scored, after renaming", () => {
  const path = join(folderWith({ "a.conll": "Oslo B-GPE\nand O\nNorse B-MISC\n" }), "a.conll");
  const { train, dev } = readDataset({ train: [path], dev: [path], rename: { GPE: "LOC" }, types: ["LOC"] });
  expect([train, dev].map(([{ entities }]) => entities.map(({ type }) => type))).toEqual([["LOC", "MISC"], ["LOC"]]);
});
