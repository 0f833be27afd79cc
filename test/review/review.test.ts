import { join } from "node:path";
import { expect, test } from "vitest";
import { entityKey } from "../../server/src/corpus/span";
import { provenanceOf } from "../../server/src/project/labels";
import { estimate } from "../../server/src/review/estimate";
import { scoreNested } from "../../server/src/scoring/nested";
import { folderWith } from "../support/folder";
import { conll, corpusBytes, openProject, rightAnswer } from "../support/project";
import { flatTowns, goldOf } from "../support/town";

const open = (more = {}) => openProject(folderWith({ "train.conll": flatTowns, ...more }));

function finishedF1({ corpus, suggester }) {
  suggester.refresh();
  const comparisons = corpus.sentences.map(({ tokens, labels }) => ({
    gold: goldOf(tokens),
    predicted: [...labels.entities, ...suggester.suggest(labels)],
  }));
  return scoreNested(comparisons).within.f1;
}

test("the queue reaches texts and types that the flat labels never have, and ends with every entity complete", async () => {
  const core = await open();
  expect(finishedF1(core)).toBeLessThan(0.5);
  const kinds = new Set();
  for (let question = core.next(); question; question = core.next()) {
    kinds.add(question.kind);
    await core.answer(question, rightAnswer(question, goldOf));
  }
  expect([finishedF1(core), kinds]).toEqual([1, expect.toSatisfy((all) => all.has("card") && all.has("frame"))]);
  expect(core.review.status()).toMatchObject({ outer: 48, complete: 48, covered: 0 });
});

test("a few cards teach a type that no outer entity has, also where each character is a token", async () => {
  const names = ["北京", "上海", "南京", "武汉", "西安"].map(
    (city) => `[ORG ${[...`${city}市第一人民医院附属门诊部`].join(" ")}]`,
  );
  const { next, answer, suggestions } = await openProject(folderWith({ "a.conll": conll(...names) }));
  for (const search of ["北京", "上海", "南京"])
    await answer(next({ search }), {
      inner: [
        { start: 0, end: 3, type: "CITY" },
        { start: 0, end: 9, type: "FAC" },
      ],
    });
  expect(suggestions("西 安")).toEqual(["FAC 西 安 市 第 一 人 民 医 院", "CITY 西 安 市"]);
});

test("what is learnt depends on the log alone, so a restart and an undo give the same scores", async () => {
  const core = await open();
  const scoresOf = ({ corpus, suggester }) => (
    suggester.refresh(),
    corpus.sentences.map(({ labels }) => suggester.suggest(labels, { threshold: 0.01 }))
  );
  for (let count = 0; count < 4; count++) await core.answer(core.next(), rightAnswer(core.next(), goldOf));
  const before = scoresOf(core);
  expect(scoresOf(await openProject(core.project.root))).toEqual(before);
  await core.answer(core.next(), rightAnswer(core.next(), goldOf));
  await core.undo();
  expect(scoresOf(core)).toEqual(before);
});

test("an answer tells the core of the sentences that it touches, and of no others", async () => {
  const core = await open();
  const changes = [];
  core.corpus.on("change", (change) => changes.push(change));
  const { ranker } = core.suggester;
  await core.answer(core.next({ search: "university of hamar" }), { inner: [{ start: 3, end: 4, type: "LOC" }] });
  core.next();
  expect(changes).toMatchObject([{ added: [], removed: [], relabelled: { length: 2 } }]);
  expect(core.suggester.ranker).toBe(ranker);
});

test("a card reads one mention and decides the others in bulk, and a later card overrules a group", async () => {
  const core = await openProject(
    folderWith({ "a.conll": conll("[LOC Hong] and [LOC Hong]", "in [MISC Hong Kong]", "to [MISC Hong Kong]") }),
  );
  const provenances = () =>
    ["in Hong", "to Hong"]
      .map((words) => core.find(words).labels)
      .map((labels) => labels.entities.slice(1).map((each) => provenanceOf(each, labels)));
  const group = core.review.recall("group\tLOC\tMISC\t\tHong\t", {});
  await core.answer(group, { accept: true });
  expect(provenances()).toEqual([["read"], ["bulk"]]);
  await core.answer(core.next(), { inner: [] });
  expect([provenances(), core.next()]).toEqual([[[], []], undefined]);
});

test.each([
  ["cross", { start: 1, end: 3, type: "ORG" }],
  ["share a span", { start: 0, end: 2, type: "ORG" }],
])("a card may hold two entities that %s, one of which was accepted before", async (_, second) => {
  const core = await openProject(folderWith({ "a.conll": conll("[ORG New York Times Company]") }));
  const first = { start: 0, end: 2, type: "LOC" };
  await core.decide("accept", "LOC New York", "Times");
  await core.answer(core.next({ mode: "cards" }), { inner: [first, second] });
  expect(core.next()).toBeUndefined();
  expect(core.find("Times").labels.entities).toEqual(
    expect.arrayContaining([first, second].map((each) => expect.objectContaining(each))),
  );
});

test("no card removes unseen a label that the corpus came with", async () => {
  const text = "Oslo B-ORG\nPost I-ORG\n\nOslo B-ORG|B-LOC\nPost I-ORG\nends O\n";
  const core = await openProject(folderWith({ "a.conll": text }));
  await core.answer(core.next({ mode: "cards" }), { inner: [] });
  await core.answer(core.next({ mode: "blind" }), { inner: [] });
  expect(corpusBytes(core.project.root)["a.conll"]).toBe(text);
});

test("dev and test are asked by blind cards alone, a mention at a time, and teach nothing", async () => {
  const held = conll(
    "[LOC Bergen] sleeps",
    "[ORG Alta Post] prints",
    "[ORG Alta Post] sells",
    "[ORG Bergen Post] folds",
  );
  const core = await open({ "test.conll": held });
  const scores = () => (
    core.suggester.refresh(),
    core.suggester.suggest(core.find("Bodo Mill").labels, { threshold: 0.001 })
  );
  const { phrases, words } = core.suggester.ranker.lexicon;
  expect(phrases.usageOf(words.of(["Bergen"]))).toBeUndefined();
  const before = scores();
  const card = core.next({ mode: "heldOut" });
  expect(card).toMatchObject({ kind: "blind", mentions: 1, examples: [{ proposed: [] }] });
  await core.answer(card, { inner: [{ start: 0, end: 1, type: "LOC" }] });
  expect([corpusBytes(core.project.root)["test.conll"].match(/\|/g).length, scores()]).toEqual([1, before]);

  const inTest = [...core.review.questions()].filter(({ examples }) =>
    examples.some(({ sentence }) => sentence.path === join(core.project.root, "test.conll")),
  );
  expect(inTest.map(({ kind }) => kind)).toEqual(["blind", "blind"]);
});

test("blind answers give an estimate, of the labels alone too, that is exact once everything has been read", async () => {
  const core = await open();
  expect(core.review.status().estimate).toBeNull();
  const answerBlind = async (count) => {
    for (let card; count-- > 0 && (card = core.next({ mode: "blind" }));)
      await core.answer(card, rightAnswer(card, goldOf));
  };
  const before = finishedF1(core);
  await answerBlind(10);
  // In so small a corpus the answers teach much, and each was compared with what stood in its own time.
  const { low, high } = core.review.status(true).estimate.f1;
  expect([low <= finishedF1(core), before <= high, high - low > 0.05]).toEqual([true, true, true]);
  expect(core.review.estimateOf(false).recall.value).toBeLessThan(core.review.estimateOf(true).recall.value);
  await answerBlind(Infinity);
  expect(core.review.status(true).estimate.f1).toEqual({ value: 1, low: 1, high: 1 });
  expect(core.corpus.sentences.map(({ labels }) => labels.entities.map(entityKey))).toEqual(
    core.corpus.sentences.map(({ tokens }) => goldOf(tokens).map(entityKey)),
  );
});

test("an estimate weighs each answer by its chance, and claims no certainty from finding no error", () => {
  const finding = (spurious, missing, weight) => ({ spurious, missing, weight });
  const { precision, recall } = estimate([
    { standing: 100, findings: [finding(1, 0, 40), finding(0, 1, 80), finding(0, 0, 500), finding(0, 0, 500)] },
  ]);
  expect([precision.value, recall.value]).toEqual([0.9, expect.closeTo(90 / 110)]);
  expect(estimate([{ standing: 100, findings: Array(20).fill(finding(0, 0, 200)) }]).f1).toMatchObject({
    value: 1,
    low: expect.toSatisfy((low) => low < 0.9),
  });
});

test("the answers decide how far a model is trusted", async () => {
  const trustIn = async (isRight) => {
    // A model that is sure of each Mill's town, or else of the word "Mill".
    const predictionsFor = ({ tokens }) =>
      tokens[1] === "Mill"
        ? [{ start: isRight ? 0 : 1, end: isRight ? 1 : 2, type: "LOC", probability: 0.99, logOdds: 5 }]
        : [];
    const core = await openProject(folderWith({ "train.conll": flatTowns }), { model: { predictionsFor } });
    for (const town of ["Larvik", "Molde", "Narvik", "Skien"])
      await core.answer(core.next({ search: `${town} Mill` }), { inner: [{ start: 0, end: 1, type: "LOC" }] });
    core.suggester.refresh();
    return core.suggester.ranker.learner.trust;
  };
  expect(await trustIn(true)).toBeGreaterThan(0.4);
  expect(await trustIn(false)).toBeLessThan((await trustIn(true)) - 0.1);
});
