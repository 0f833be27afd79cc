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
