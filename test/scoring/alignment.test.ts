import { expect, test } from "vitest";
import { align } from "../../server/src/scoring/alignment";
import { scoreNested } from "../../server/src/scoring/nested";
import { sentence } from "../support/sentences";

const side = (name: string, documents: Record<string, string[]>) => ({
  name,
  documents: Object.entries(documents).map(([id, sentences]) => ({ id, sentences: sentences.map(sentence) })),
});
const gold = side("gold", { a: ["[ORG [LOC Oslo] Bank] lends .", "[LOC St . Olaf]"], b: ["[LOC Riga]"] });

test("the sides may split tokens and sentences differently, and order their documents differently", () => {
  const predicted = side("pred", { b: ["[LOC Riga]"], a: ["[ORG [LOC Oslo] Bank]", "lends. [LOC St. Olaf]"] });
  expect(scoreNested(align(gold, predicted))).toMatchObject({ within: { correct: 1 }, overall: { f1: 1, gold: 4 } });
});

test.each([
  [["Oslo Bank lends .", "St . Olaf"], 'pred ends where gold has "Riga" (sentence 3, token 1)'],
  [["Oslo Bank lends .", "St . Olaf", "Riga", "Bern"], 'gold ends where pred has "Bern" (sentence 4, token 1)'],
  [
    ["Oslo Bank lends .", "Riga"],
    'gold has "St . Olaf" (sentence 2, token 1), but pred has "Riga" (sentence 2, token 1)',
  ],
])("the first difference in %j is named", (sentences, message) => {
  expect(() => align(gold, side("pred", { x: sentences }))).toThrow(message);
});
