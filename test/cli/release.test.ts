import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readLabels } from "../../server/src/project/read";
import { overlay, release } from "../../server/src/release/release";
import { nestling } from "../support/cli";
import { folderWith } from "../support/folder";
import { conll, openProject, rightAnswer } from "../support/project";
import { flatTowns, goldOf } from "../support/town";

const bank = conll("The [ORG Bank of Norway] is very big");

async function released(root: string, options = {}) {
  const out = join(root, "release");
  release(readLabels([root]).files, (await openProject(root)).review, { out, ...options });
  return out;
}

test.each([true, false])("a release in the corpus's folder does not join the corpus (text: %s)", async (text) => {
  const root = folderWith({ "train.conll": flatTowns });
  const out = await released(root, { text });
  expect(readLabels([root])).toMatchObject({
    files: [{ format: "conll" }],
    problems: [],
    notices: [expect.stringContaining("Left out the release")],
  });
  expect(readLabels([root, out]).files.map(({ textPath }) => textPath)).toContain(join(out, "train.jsonl"));
});

test("nor does it join a corpus that nestling.json gives as the whole folder", async () => {
  const root = folderWith({
    "train.conll": flatTowns,
    "nestling.json": '{ "corpora": { "all": { "train": ["."] } } }',
  });
  await released(root);
  expect((await openProject(root)).corpus.files).toMatchObject([{ format: "conll" }]);
});

test("overlay keeps all that the author wrote in the card's header, as any editor saved it", async () => {
  const root = folderWith({ "train.conll": bank });
  const out = await released(root, { text: false });
  const terms = "license: other\nlicense_name: agency\nlanguage:\n- en";
  const card = readFileSync(join(out, "README.md"), "utf8").replace("license: unknown", terms);
  writeFileSync(join(out, "README.md"), `\uFEFF${card.replaceAll("\n", "\r\n")}`);
  overlay(out, readLabels([root]).documents, join(root, "laid"));
  const laid = readFileSync(join(root, "laid/README.md"), "utf8");
  expect(laid).toContain(`---\n${terms}\n`);
  expect(laid.match(/^(configs|dataset_info):|name: (tokens|checksum)/gm)).toEqual([
    "configs:",
    "dataset_info:",
    "name: tokens",
  ]);
});

test("overlay refuses a release that is damaged or lacks a split", async () => {
  const root = folderWith({ "train.conll": bank, "test.conll": conll("[ORG Alta Post] prints") });
  const out = await released(root, { text: false });
  const lay = () => overlay(out, readLabels([root]).documents, join(root, "laid"));
  const path = join(out, "test.jsonl");
  writeFileSync(path, readFileSync(path, "utf8").replace('"end":2', '"end":9'));
  expect(lay).toThrow("does not fit its sentence");
  rmSync(path);
  expect(lay).toThrow("lacks test.jsonl");
});

test("a release's estimate gives no credit for suggestions in dev and test, which it never holds", async () => {
  const { review, next, answer } = await openProject(folderWith({ "train.conll": flatTowns, "test.conll": flatTowns }));
  for (let count = 0; count < 4; count++)
    await answer(next({ mode: "heldOut" }), rightAnswer(next({ mode: "heldOut" }), goldOf));
  expect(review.estimateOf(true)).toEqual(review.estimateOf(false));
});

test("a scored entity that a card has ruled out is not taken for a label", async () => {
  const entities = [
    { start: 0, end: 3, type: "ORG" },
    { start: 0, end: 1, type: "ORG", score: 0.9 },
  ];
  const root = folderWith({ "a.jsonl": `${JSON.stringify({ tokens: ["Bank", "of", "Norway"], entities })}\n` });
  const { next, answer } = await openProject(root);
  await answer(next({ mode: "cards" }), { inner: [] });
  expect(readLabels([root], { acceptScored: true }).documents[0].sentences[0].entities).toHaveLength(1);
});

test("an undo names the labels that it cannot find to take out", async () => {
  const root = folderWith({ "a.conll": bank });
  await (await openProject(root)).decide("accept", "LOC Norway", "Bank");
  const path = join(root, "a.conll");
  writeFileSync(path, readFileSync(path, "utf8").replace("The", "A").replace("big", "large"));
  const { undo, messages } = await openProject(root);
  await undo();
  expect(messages).toEqual([expect.stringContaining("LOC: Norway, which was in a.conll")]);
});

test("suggest takes a folder with subfolders for one corpus, before the first decision as after it", async () => {
  const cwd = folderWith({ "c/a/x.conll": flatTowns, "c/b/x.conll": conll("[ORG Voss Mill] grows") });
  const before = await nestling(["suggest", "c"], { cwd });
  mkdirSync(join(cwd, "c/.nestling"));
  expect(await nestling(["suggest", "c"], { cwd })).toEqual(before);
});

test("a file named test that counts as training data is pointed out", async () => {
  const cwd = folderWith({ "news.conll": bank, "test.conll": bank });
  expect((await nestling(["review", ".", "--status"], { cwd })).stderr).toContain("test.conll counts as training data");
});

test("a scored entity of the file is on its card and among the predicted ones", async () => {
  const entities = [
    { start: 0, end: 3, type: "ORG" },
    { start: 1, end: 2, type: "ODD", score: 0.9 },
  ];
  const root = folderWith({ "a.jsonl": `${JSON.stringify({ tokens: ["Bank", "of", "Norway"], entities })}\n` });
  expect((await openProject(root)).next({ mode: "cards" }).examples[0].proposed).toContainEqual(entities[1]);
  const out = await released(root, { predicted: true });
  expect(readFileSync(join(out, "train.jsonl"), "utf8")).toContain('"type":"ODD","text":"of","provenance":"predicted"');
});

test("a training decision follows its renamed file, and not its sentence into the test split", async () => {
  const root = folderWith({ "train.conll": bank, "test.conll": bank, "nestling.json": '{"nesting":"decisions"}' });
  const core = await openProject(root);
  await core.answer(core.next({ mode: "cards" }), { inner: [{ start: 3, end: 4, type: "LOC" }] });
  renameSync(join(root, "train.conll"), join(root, "train2.conll"));
  const counts = readLabels([root]).files.map(({ split, documents }) => [
    split,
    documents[0].sentences[0].entities.length,
  ]);
  expect(Object.fromEntries(counts)).toEqual({ train: 2, test: 1 });
});

test("a folder of the test split is held out when it is named by itself", () => {
  const root = folderWith({ "train/en/a.conll": bank, "test/en/a.conll": bank, "dev/mine/a.conll": bank });
  const splitOf = (folder: string) => readLabels([join(root, folder)]).files[0].split;
  expect(["train/en", "test/en", "dev/mine"].map(splitOf)).toEqual(["train", "test", "train"]);
});
