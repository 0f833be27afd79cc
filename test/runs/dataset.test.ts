import { join } from "node:path";
import { expect, test } from "vitest";
import { readDataset } from "../../server/src/runs/dataset";
import { folderWith } from "../support/folder";
import { conll, openProject } from "../support/project";

const document = (name: string) => `-DOCSTART- O\n\n${name} B-ORG|B-LOC\nBank I-ORG\n\nin O\n${name} B-LOC\n\n`;
const twenty = Array.from({ length: 20 }, (_, index) => document(`Town${index}`)).join("");

function datasetOf(
  splits: Record<string, string>,
  request = {},
  root = folderWith(Object.fromEntries(Object.entries(splits).map(([name, text]) => [`${name}.conll`, text]))),
) {
  return readDataset({
    ...Object.fromEntries(Object.keys(splits).map((name) => [name, [join(root, `${name}.conll`)]])),
    ...request,
  });
}

test("with no dev set, whole documents are held out with all their labels, and training sees flat ones", () => {
  const { train, dev, notices } = readDataset({ train: [join(folderWith({ "a.conll": twenty }), "a.conll")] });
  expect(dev.map(({ tokens }) => tokens.join(" "))).toEqual(["Town9 Bank", "in Town9", "Town19 Bank", "in Town19"]);
  expect([dev[0].entities.length, train[0].entities.length, train.length]).toEqual([2, 1, 36]);
  expect(notices).toEqual([expect.stringContaining("4 training sentences are held out")]);
});

test("a dev set whose entities nearly all occur in training draws a warning", () => {
  const { notices } = datasetOf({ train: twenty, dev: conll("to [LOC Town1]") });
  expect(notices).toEqual([expect.stringContaining("100% of the dev entities")]);
});

test("sentences that dev or test also have are left out of training, and counted", () => {
  const [oslo, riga, bern] = ["Oslo", "Riga", "Bern"].map((town) => `in [LOC ${town}]`);
  const { train, notices } = datasetOf({ train: conll(oslo, riga, riga, bern), dev: conll(bern), test: conll(riga) });
  expect(train.map(({ tokens }) => tokens[1])).toEqual(["Oslo"]);
  expect(notices.join()).toMatch(/2 training sentences that the test set.*1 training sentence that the dev set/);
  expect(() => datasetOf({ train: twenty, test: twenty })).toThrow("are in the dev or test set too");
});

test("even a very small dev set is not trained on", () => {
  const { train, dev } = datasetOf({ train: conll("nothing here", "in [LOC Oslo]", "in [LOC Riga]", "nor here") });
  expect([train, dev].map((part) => part.map(({ tokens }) => tokens[1]))).toEqual([["here", "Oslo", "here"], ["Riga"]]);
});

test("only keep-inner takes the review's answers, and a test set is gold only once it is complete", async () => {
  const splits = {
    train: conll("[ORG Bank of Oslo] lends", "[ORG Bank of Oslo] waits"),
    dev: conll("[LOC Riga]"),
    test: conll("[ORG Riga Post]", "[ORG Bern Post]"),
  };
  const root = folderWith(Object.fromEntries(Object.entries(splits).map(([name, text]) => [`${name}.conll`, text])));
  const { next, answer } = await openProject(root);
  const [outer, oslo] = [
    { start: 0, end: 3, type: "ORG" },
    { start: 2, end: 3, type: "LOC" },
  ];
  await answer(next({ search: "bank" }), { inner: [oslo] });
  const under = (supervision) => datasetOf(splits, { supervision }, root);
  expect(under("keep-inner")).toMatchObject({
    train: [
      { entities: [outer, oslo], complete: [{ end: 3 }], inBulk: undefined },
      { inBulk: [{ start: 2 }, { start: 0 }] },
    ],
    lessons: [{ accepted: [oslo], complete: true }],
  });
  expect(under("flat").train[0]).toEqual({ tokens: ["Bank", "of", "Oslo", "lends"], entities: [outer] });

  for (const innerLabels of [0, 2]) {
    await answer(next({ mode: "heldOut" }), { inner: [{ start: 0, end: 1, type: "LOC" }] });
    expect(under("flat").test.flatMap(({ entities }) => entities).length - 2).toBe(innerLabels);
  }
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
  const { train, dev } = datasetOf(
    { train: conll("[GPE Oslo] and [MISC Norse]"), dev: conll("[GPE Riga] or [MISC Baltic]") },
    { rename: { GPE: "LOC" }, types: ["LOC"] },
  );
  expect([train, dev].map(([{ entities }]) => entities.map(({ type }) => type))).toEqual([["LOC", "MISC"], ["LOC"]]);
});
