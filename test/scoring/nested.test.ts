import { expect, test } from "vitest";
import { applyRules, paperRules } from "../../server/src/corpus/rules";
import { scoreNested } from "../../server/src/scoring/nested";
import { sentence } from "../support/sentences";

const entity = (type: string, start: number, end: number) => ({ type, start, end });
const gold = sentence("Dr. [PER Ada Byrne] joined [ORG Bank of [LOC New Zealand]] last spring").entities;
const predicted = [entity("PER", 1, 3), entity("PER", 2, 3), entity("LOC", 6, 8), entity("ORG", 4, 9)];

test("both sides are partitioned against the gold entities", () => {
  expect(scoreNested([{ gold, predicted }])).toMatchObject({
    within: { precision: 1 / 2, recall: 1 },
    out: { precision: 1 / 2, recall: 1 / 2 },
    overall: { precision: 2 / 4, recall: 2 / 3, f1: 4 / 7 },
  });
});

test("the paper's rules remove the surname, and within F1 becomes 1", () => {
  expect(scoreNested([{ gold, predicted: applyRules(predicted, paperRules) }]).within.f1).toBe(1);
});

test("a wrong type on an outer span is an out error, and a truncated outer entity a within error", () => {
  const { within, out } = scoreNested([{ gold, predicted: [entity("LOC", 4, 8), entity("ORG", 4, 7)] }]);
  expect([within.predicted, within.correct, out.predicted, out.correct]).toEqual([1, 0, 1, 0]);
});

test("one type is scored under the partition of all types", () => {
  expect(scoreNested([{ gold, predicted }], "LOC")).toMatchObject({ within: { f1: 1 }, out: { gold: 0, f1: 0 } });
});

test("neither order nor duplicates change a score", () => {
  const gold = [entity("A", 0, 2), entity("B", 2, 3)];
  const predicted = [entity("A", 0, 3), entity("B", 2, 3)];
  expect(scoreNested([{ gold: gold.toReversed(), predicted: [...predicted, ...predicted] }])).toEqual(
    scoreNested([{ gold, predicted }]),
  );
});

test("the gold count does not grow with the predictions", () => {
  const gold = [entity("A", 0, 1), entity("A", 2, 6)];
  const predicted = [entity("A", 0, 1), entity("A", 2, 4), entity("A", 4, 6)];
  expect(scoreNested([{ gold, predicted }]).overall).toMatchObject({ precision: 1 / 3, recall: 1 / 2 });
});
