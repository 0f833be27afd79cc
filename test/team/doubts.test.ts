import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { crossValidate } from "../../server/src/doubts/crossValidation";
import { reviewHandlers } from "../../server/src/lsp/reviewPanel";
import { Doubts } from "../../server/src/review/doubts";
import { editorWith } from "../lsp/fakeEditor";
import { nestling } from "../support/cli";
import { folderWith } from "../support/folder";
import { conll, corpusBytes, openProject } from "../support/project";

const people = ["Ida Berg", "Jon Lie", "Eva Dahl", "Per Moe", "Liv Aas", "Ola Vik"];
const towns = ["Oslo", "Molde", "Alta", "Hamar", "Moss", "Voss"];
const right = people.flatMap((person) =>
  towns.flatMap((town) => [
    `Then [PER ${person}] flew to [LOC ${town}] today`,
    `In [LOC ${town}] we met [PER ${person}] again`,
  ]),
);
const wrong = [
  "Then [PER Ida Berg] flew to Oslo again",
  "Then [PER Jon Lie] flew to [PER Molde] again",
  "In [LOC Alta] we met [PER Eva] Dahl today",
  "In [LOC Moss] we [LOC met] [PER Per Moe] today",
];
const files = { "news.conll": conll(...right, ...wrong) };

test("each kind of wrong label comes first, with its correction and its evidence", async () => {
  const { stdout } = await nestling(["doubts", "news.conll"], { cwd: folderWith(files) });
  const doubts = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const scores = doubts.map(({ score }) => score);
  expect(scores).toEqual(scores.toSorted((a, b) => b - a));
  expect(Object.fromEntries(doubts.slice(0, 4).map((doubt) => [doubt.kind, doubt]))).toMatchObject({
    missing: { label: null, instead: { start: 5, end: 6, type: "LOC", text: "Oslo" }, file: "news.conll", line: 582 },
    mistyped: {
      label: { type: "PER", text: "Molde" },
      instead: { type: "LOC" },
      evidence: ['Elsewhere "Molde" is LOC 12 times.', expect.stringContaining("[LOC Molde]")],
    },
    misbounded: { label: { text: "Eva" }, instead: { text: "Eva Dahl" } },
    spurious: { label: { text: "met" }, instead: null },
  });
});

test("the opinion of a sentence owes nothing to its own labels, nor to a copy's", async () => {
  const sentence = (words: string, type: string) => ({
    document: "a",
    tokens: words.split(" "),
    entities: [{ start: 1, end: 2, type }],
  });
  const others = towns.flatMap((town) => [sentence(`to ${town} today`, "LOC"), sentence(`with ${town} again`, "PER")]);
  const opinionAs = async (type: string) =>
    (await crossValidate([sentence("to Oslo again", type), ...others, sentence("to Oslo again", type)]))[0];
  const [asPlace, asPerson] = [await opinionAs("LOC"), await opinionAs("PER")];
  expect(asPlace.marginals).toEqual(asPerson.marginals);
  const covering = asPlace.entities.filter(({ start, end }) => start <= 1 && 1 < end);
  expect(covering.reduce((total, { probability }) => total + probability, asPlace.outside[1])).toBeCloseTo(1, 1);
});

test('an answer corrects the label or is remembered as "it is right", and either can be undone', async () => {
  const folder = folderWith(files);
  const doubting = async () => {
    const core = await openProject(folder);
    await core.review.doubts.prepare({ mode: "doubts" });
    const about = (index: number) =>
      [...core.review.questions({ mode: "doubts" })].find(
        ({ examples }) => examples[0].sentence.at.sentenceIndex === right.length + index,
      );
    return { ...core, about };
  };
  const first = await doubting();
  expect(first.next().kind).toBe("doubt");
  for (const index of [0, 3]) await first.answer(first.about(index), { side: 0 });
  expect(corpusBytes(folder)).toEqual(files);
  await first.answer(first.about(2), { side: 1 });
  expect(first.labels("we met Eva Dahl today")).toEqual(["LOC Alta", "PER Eva Dahl"]);

  const second = await doubting();
  expect([0, 1, 2, 3].map((index) => second.about(index)?.kind)).toEqual([undefined, "doubt", undefined, undefined]);
  for (let step = 0; step < 3; step++) await second.undo();
  expect(corpusBytes(folder)).toEqual(files);
  expect([0, 1, 2, 3].every(second.about)).toBe(true);

  await second.answer(second.about(3), { side: 0 });
  writeFileSync(join(folder, "news.conll"), files["news.conll"].replace("met B-LOC", "met O"));
  expect((await openProject(folder)).labels("we met Per Moe today")).toEqual(["LOC Moss", "PER Per Moe"]);
});

test("a model judges only the sentences that it has read, and the tagger the others", async () => {
  const { corpus } = await openProject(folderWith(files));
  const predictionsFor = ({ tokens }) =>
    tokens.join(" ") === "Then Ida Berg flew to Oslo again"
      ? ["1 3 PER", "5 6 ORG"]
          .map((each) => each.split(" "))
          .map(([start, end, type]) => ({ start: +start, end: +end, type, probability: 0.99, logOdds: 5 }))
      : undefined;
  const { all } = await Doubts.about(corpus, { isWanted: () => true, model: { predictionsFor } });
  expect(all.find(({ kind }) => kind === "missing").instead).toEqual({ start: 5, end: 6, type: "ORG" });
  expect(all.some(({ kind }) => kind === "mistyped")).toBe(true);
});

test("--model leaves the sentences of its own training to the tagger", async () => {
  const cwd = folderWith({ "new.conll": conll(...wrong) });
  cpSync(new URL("../runs/fixtures", import.meta.url), cwd, { recursive: true });
  const { status, stderr } = await nestling(
    ["doubts", "corpus.conll", "new.conll", "--model", "finished", "--device", "cpu"],
    { cwd },
  );
  expect(status, stderr).toBe(0);
  expect(stderr).toContain("The model judges the 4 sentences that");
  expect(stderr).toContain("Cross-validating a tagger");
});

test("the panel shows its progress, then asks the doubts and writes a correction", async () => {
  const editor = await editorWith(files).open("news.conll");
  const [server, corpus] = [reviewHandlers(editor.service), editor.path("news.conll")];
  const page = () => server.page({ corpus, focus: { mode: "doubts" }, skipped: [] });
  let shown = await page();
  while (shown.doubting !== undefined) shown = await page();
  expect(shown.questions[0]).toMatchObject({
    kind: "doubt",
    sides: [{}, {}],
    evidence: expect.arrayContaining([expect.stringContaining("Elsewhere")]),
  });
  await server.answer({ corpus, answers: [{ id: shown.questions[0].id, answer: { side: 1 } }] });
  expect(editor.onDisk("news.conll")).not.toBe(files["news.conll"]);
  expect((await page()).questions.map(({ id }) => id)).not.toContain(shown.questions[0].id);
  expect(await server.agreement({ corpus })).toEqual({ pairs: [], disputes: 0 });
});
