import fc from "fast-check";
import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { expect, test } from "vitest";
import { countsInside, estimateWithin } from "../../server/src/report/auditEstimate";
import { sentence } from "../support/sentences";

const times = (count, counts) => Array(count).fill(counts);
const hit = { correct: 1, predicted: 1, gold: 1 };
const falseAlarm = { correct: 0, predicted: 1, gold: 0 };
const miss = { correct: 0, predicted: 0, gold: 1 };

test("independent trials get Wilson's textbook interval", () => {
  const { precision } = estimateWithin([...times(8, hit), ...times(2, falseAlarm)]);
  expect(precision.value).toBe(0.8);
  expect(precision.interval[0]).toBeCloseTo(0.4902, 4);
  expect(precision.interval[1]).toBeCloseTo(0.9433, 4);
});

test("trials that succeed or fail together count as one", () => {
  const tripled = (counts) => Object.fromEntries(Object.entries(counts).map(([name, count]) => [name, 3 * count]));
  const outers = [...times(8, hit), ...times(5, falseAlarm), ...times(4, miss)];
  const [alone, together] = [estimateWithin(outers).f1, estimateWithin(outers.map(tripled)).f1];
  expect(together.interval[0]).toBeCloseTo(alone.interval[0]);
  expect(together.interval[1]).toBeCloseTo(alone.interval[1]);
});

test("an audit in which nothing was right claims no certainty", () => {
  const { f1, precision } = estimateWithin(times(10, miss));
  expect(f1.interval[1]).toBeGreaterThan(0.4);
  expect(precision.interval).toEqual([0, 1]);
});

test("the estimate is the pooled F1, and lies in its interval", () => {
  const outer = fc
    .tuple(fc.nat(3), fc.nat(3), fc.nat(3))
    .map(([correct, wrong, missed]) => ({ correct, predicted: correct + wrong, gold: correct + missed }));
  const property = fc.property(fc.array(outer, { minLength: 1 }), (outers) => {
    const { f1, correct, predicted, gold } = estimateWithin(outers);
    expect(f1.value).toBeCloseTo((2 * correct) / (predicted + gold) || 0);
    expect(f1.interval[0]).toBeLessThanOrEqual(f1.value + 1e-12);
    expect(f1.interval[1]).toBeGreaterThanOrEqual(f1.value - 1e-12);
  });
  fc.assert(property, { seed: 1 });
});

test("the interval covers the truth in about 95% of audits", () => {
  const random = xoroshiro128plus(7);
  const nothing = { correct: 0, predicted: 0, gold: 0 };
  const kinds = [hit, falseAlarm, falseAlarm, miss, ...times(6, nothing)];
  const audits = Array.from({ length: 1000 }, () =>
    estimateWithin(Array.from({ length: 100 }, () => kinds[Math.floor(10 * uniformFloat64(random))])),
  );
  const covered = audits.filter(({ f1: { interval } }) => interval[0] <= 0.4 && 0.4 <= interval[1]).length;
  expect(covered).toBeGreaterThan(925);
  expect(covered).toBeLessThan(980);
});

test("several seeds count as their mean", () => {
  const [, norway] = sentence("[ORG Bank of [LOC Norway]]").entities;
  const bank = { start: 0, end: 1, type: "ORG" };
  expect(countsInside([norway], [[norway, bank], [bank]])).toEqual({ correct: 0.5, predicted: 1.5, gold: 1 });
});
