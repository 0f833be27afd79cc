import { expect, test } from "vitest";
import { Random } from "../../server/src/models/random";
import { row } from "../../server/src/models/tableRows";
import { windowsOf } from "../../server/src/models/windows";
import { epochBatches } from "../../server/src/training/batching";
import { spanBatch } from "../../server/src/training/targets";
import { sentence } from "../support/sentences";

const flat = sentence("Dr. [PER Ada Byrne] joined [ORG Bank of New Zealand] last spring");

/** The target of each span that is trained on, by "start-end", as [none, LOC, ORG, PER]. */
function targetsOf(labelled, options = {}, seed = 0) {
  const examples = windowsOf(labelled.tokens, () => 0, 0).map((window) => ({ window, sentence: labelled }));
  const all = { types: ["LOC", "ORG", "PER"], maxSpanWidth: 10, gamma: 0, smoothing: 0, ...options };
  const { spans, targets } = spanBatch(examples, all, new Random(seed));
  const rounded = (index) => [...row(targets, index)].map((share) => Number(share.toFixed(4)));
  return new Map(
    spans.map(({ sentence, start, end }, index) => {
      const { offset } = examples[sentence].window;
      return [`${offset + start}-${offset + end}`, rounded(index)];
    }),
  );
}

test("a complete entity gives true negatives, and what nobody read counts for half", () => {
  const outer = { start: 0, end: 2, type: "ORG" };
  const under = (known) => Object.fromEntries(targetsOf({ tokens: ["Oslo", "Bank"], entities: [outer], ...known }));
  expect(under({})).toEqual({ "0-2": [0, 0, 1, 0] });
  expect(under({ complete: [outer] })).toEqual({ "0-1": [1, 0, 0, 0], "0-2": [0, 0, 1, 0], "1-2": [1, 0, 0, 0] });
  expect(under({ complete: [outer], inBulk: [outer] })).toMatchObject({ "0-1": [0.5, 0, 0, 0], "0-2": [0, 0, 1, 0] });
});

test("Full Ignoring trains on the 44 spans out of entities, and Full Negative on all 55", () => {
  const ignoring = targetsOf(flat);
  expect(ignoring.size).toBe(44);
  expect([...ignoring.values()].filter(([none]) => none === 1).length).toBe(42);
  expect(ignoring.has("6-8")).toBe(false);
  expect(ignoring.get("3-6"), "a span that crosses an entity").toEqual([1, 0, 0, 0]);
  expect(targetsOf(flat, { gamma: 1 }).size).toBe(55);
});

test("Sampling draws each span within an entity with probability γ, afresh each time", () => {
  const drawn = Array.from({ length: 400 }, (_, seed) => targetsOf(flat, { gamma: 0.2 }, seed).size - 44);
  expect(drawn.reduce((a, b) => a + b) / (400 * 11)).toBeCloseTo(0.2, 1);
  expect(new Set(drawn).size).toBeGreaterThan(3);
});

test("an inner label and a rejected span are trained on, and their neighbours stay unknown", () => {
  const labelled = sentence("Dr. [PER Ada Byrne] joined [ORG Bank of [LOC New Zealand]] last spring");
  const targets = targetsOf({ ...labelled, rejected: [{ start: 2, end: 3, type: "PER" }] });
  expect(targets.get("6-8")).toEqual([0, 1, 0, 0]);
  expect(targets.get("2-3")).toEqual([1, 0, 0, 0]);
  expect(targets.size).toBe(46);
});

test("boundary smoothing gives ε/4 to each neighbour, and keeps the shares of those that do not exist", () => {
  const smooth = (labelled) => targetsOf(labelled, { gamma: 1, smoothing: 0.1 });
  expect(smooth(flat).get("4-8")).toEqual([0.1, 0, 0.9, 0]);
  for (const span of ["3-8", "4-9", "5-8", "4-7"]) expect(smooth(flat).get(span)).toEqual([0.975, 0, 0.025, 0]);
  expect(smooth(sentence("in [LOC Oslo] today")).get("1-2")).toEqual([0.05, 0.95, 0, 0]);
  expect(smooth(sentence("[LOC Oslo] today")).get("0-1")).toEqual([0.025, 0.975, 0, 0]);
  expect(smooth(sentence("in [ORG [LOC Oslo]] today")).get("1-2")).toEqual([0, 0.5, 0.5, 0]);
});

test("an entity wider than the maximum is not trained on, and what is inside it stays masked", () => {
  const targets = targetsOf(flat, { maxSpanWidth: 3 });
  expect([targets.has("4-8"), targets.has("5-8")]).toEqual([false, false]);
});

test("a label beyond the first window is trained on", () => {
  expect(targetsOf(sentence(`${"x ".repeat(600)}[LOC Oslo]`)).get("600-601")).toEqual([0, 1, 0, 0]);
});

test("an epoch has every example once, in batches of similar length", () => {
  const lengths = Array.from({ length: 100 }, (_, index) => index);
  const batches = epochBatches(lengths, (length) => length, 8, new Random(1));
  expect(batches.flat().sort((a, b) => a - b)).toEqual(lengths);
  expect(batches.length).toBe(13);
  for (const batch of batches) expect(Math.max(...batch) - Math.min(...batch)).toBeLessThan(30);
});

test("nothing inside an audited entity is trained on, even under Full Negative", () => {
  const targets = targetsOf({ ...flat, withheld: [{ start: 4, end: 8, type: "ORG" }] }, { gamma: 1 });
  expect([targets.size, targets.has("4-8"), targets.has("6-8")]).toEqual([46, true, false]);
});
