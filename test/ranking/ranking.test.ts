import { expect, test } from "vitest";
import { decodeBareText, decodeOuter } from "../../server/src/ranking/bareText";
import { describeEvidence } from "../../server/src/ranking/evidence";
import { Lexicon } from "../../server/src/ranking/lexicon";
import { Ranker } from "../../server/src/ranking/ranker";
import { paperRules } from "../../server/src/corpus/rules";
import { named, sentence } from "../support/sentences";

/** What is suggested in the first sentence of a corpus. */
function suggest(corpus: string[], { rejected = [], ...options } = {}) {
  const sentences = corpus.map(sentence);
  const lexicon = Lexicon.from(sentences);
  const suggestions = new Ranker(lexicon, { trust: 1 }).suggest({ ...sentences[0], rejected }, options);
  return { lexicon, suggestions, names: named(sentences[0]!.tokens, suggestions) };
}

const PLACES = ["in [LOC Riga]", "in [LOC Bern]", "at [ORG Riga Bank]"];

const candidate = (type: string, start: number, end: number, probability: number) => ({
  start,
  end,
  type,
  probability,
  logOdds: Math.log(probability / (1 - probability)),
});

test.each([
  ["one label elsewhere is enough", ["[ORG Bank of Norway]", "in [LOC Norway]"], ["LOC Norway"]],
  [
    "a prefix of the same type counts",
    ["[protein IL-2 receptor]", "[protein IL-2]", "[protein IL-2]"],
    ["protein IL-2"],
  ],
  ["a suffix of the same type does not", ["[PER John Smith]", ...Array(50).fill("[PER Smith]")], []],
  ["nor a word that is mostly unlabelled", ["[ORG May Bank]", "[PER May]", "in May", "by May", "May I"], []],
  ["nor anything outside the entities", ["Norway and [ORG Oslo Bank]", "[LOC Norway]"], []],
  ["nor what is labelled already", ["[ORG Bank of [GPE Norway]]", "[LOC Norway]"], []],
  ["nor what crosses a label", ["[ORG [X New York] Times Inc]", "[ORG York Times]"], []],
  ["nor a quoted name inside itself", ["[ORG « Oslo Post »]", "[ORG Oslo Post]", "[ORG Oslo Post]"], []],
  ["the majority type wins", ["[EVT Leeds Cup]", "[LOC Leeds]", "[LOC Leeds]", "[ORG Leeds]"], ["LOC Leeds"]],
  ["inflected forms match", ["[ORG Bank Anglii]", "[LOC Anglia]"], ["LOC Anglii"]],
  ["with a changed consonant", ["[ORG Bank Polski]", "w [LOC Polsce]"], ["LOC Polski"]],
  ["in Czech", ["[ORG Magistrát města Prahy]", "v [LOC Praze]"], ["LOC Prahy"]],
  ["with a vowel that comes and goes", ["[ORG Nadace Hamáčka]", "[PER Hamáček]"], ["PER Hamáčka"]],
  ["word by word", ["[ORG Bank Wielkiej Brytanii]", "[LOC Wielka Brytania]"], ["LOC Wielkiej Brytanii"]],
  [
    "with a Bulgarian article",
    ["[EVT Форум на Европейския съюз]", "[ORG Европейският съюз]"],
    ["ORG Европейския съюз"],
  ],
  ["in Russian", ["[ORG Банк России]", "с [LOC Россией]"], ["LOC России"]],
  ["and so do capitals", ["[ORG OSLO BANK]", "[LOC Oslo]"], ["LOC OSLO"]],
])("without a model, %s", (_, corpus, expected) => expect(suggest(corpus).names).toEqual(expected));

test("a model suggests what the lexicon has never seen, but not a surname that it is fairly sure of", () => {
  const candidates = [candidate("LOC", 0, 1, 0.9), candidate("PER", 3, 4, 0.9), candidate("ORG", 1, 2, 0.1)];
  expect(suggest(["[ORG Oslo Bank] [PER John Smith]", ...PLACES], { predictions: candidates }).names).toEqual([
    "LOC Oslo",
  ]);
});

test("the lexicon's evidence and the model's are both explained", () => {
  const candidates = [candidate("LOC", 0, 1, 0.9)];
  const {
    suggestions: [backed],
    lexicon,
  } = suggest(["[ORG Oslo Bank]", "[LOC Oslo]", "[LOC Oslo]", "Oslo"], { predictions: candidates });
  expect(describeEvidence(backed!, ["Oslo", "Bank"], lexicon, candidates)).toEqual([
    "labelled LOC 2 times elsewhere, and once not",
    "the model gives it 90%",
  ]);
});

test("rules retype suggestions, and decisions hide them", () => {
  const corpus = ["[EVT Leeds Cup]", "[ORG Leeds]"];
  const leeds = { start: 0, end: 1, type: "PER" };
  expect(suggest(corpus, { rules: paperRules }).names).toEqual(["LOC Leeds"]);
  expect(suggest(corpus, { rejected: [leeds] }).names).toEqual([]);
});

test("decoding bare text keeps the outer entities and the inner ones that the ranking believes", () => {
  const tokens = ["Oslo", "Bank", "John", "Smith"];
  const candidates = [
    candidate("ORG", 0, 2, 0.95),
    candidate("LOC", 0, 1, 0.99),
    candidate("PER", 2, 4, 0.95),
    candidate("PER", 3, 4, 0.9),
  ];
  const decoded = decodeBareText(new Ranker(Lexicon.from(PLACES.map(sentence)), { trust: 1 }), tokens, candidates);
  expect(named(tokens, decoded)).toEqual(["ORG Oslo Bank", "LOC Oslo", "PER John Smith"]);
});

test("a span that the model is sure of is not outermost if a longer one is plausible", () => {
  const decoded = (longer: number) =>
    named(["T", "cells"], decodeOuter([candidate("cell", 0, 2, longer), candidate("cell", 1, 2, 0.95)]));
  expect([decoded(0.1), decoded(0.48)]).toEqual([["cell cells"], ["cell T cells"]]);
});

test("a script without capitals scores as a capitalised name does, not as a common word", () => {
  const scoreOf = (name: string) => suggest([`[ORG Bank of ${name}]`, `in [LOC ${name}]`]).suggestions[0].score;
  expect(scoreOf("挪")).toBe(scoreOf("Norway"));
  expect(scoreOf("挪")).toBeGreaterThan(scoreOf("norway"));
});
