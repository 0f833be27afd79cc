import { expect, test } from "vitest";
import { estimateSeconds, measureMachine, proposePreset } from "../../server/src/runs/forecast";

const corpus = { sentences: 15_000, tokens: 380_000, isEnglish: true };
const machineWith = (slowness = {}, memoryBytes = 16e9) => ({
  slowness: { recurrent: 1, transformer: 1, frozen: 1, ...slowness },
  memoryBytes,
});

test.each([
  ["English", corpus, machineWith(), "frozen"],
  ["another language", { ...corpus, isEnglish: false }, machineWith(), "multilingual"],
  ["a slow machine", corpus, machineWith({ frozen: 8 }), "builtin"],
  [
    "a small corpus on a slow machine",
    { ...corpus, sentences: 500, tokens: 12_000 },
    machineWith({ frozen: 8 }),
    "frozen",
  ],
  ["little memory", corpus, machineWith({}, 4e9), "builtin"],
])("the proposal for %s", (_, corpus, machine, preset) => {
  expect(proposePreset(corpus, machine)).toBe(preset);
});

test("an estimate follows the speed of the work that its preset does", () => {
  const ratio = (preset, slowness) =>
    estimateSeconds({ preset }, corpus, machineWith(slowness)) / estimateSeconds({ preset }, corpus, machineWith());
  expect([ratio("builtin", { transformer: 2 }), ratio("base", { transformer: 2 })]).toEqual([1, expect.closeTo(2, 1)]);
});

test("a sweep pays for frozen layers once", () => {
  const [one, two, three] = [1, 2, 3].map((runs) => estimateSeconds({ preset: "frozen" }, corpus, machineWith(), runs));
  expect(three - two).toBeCloseTo(two - one);
  expect(two - one).toBeLessThan(0.75 * one);
});

test("every workload can be timed on this machine", async () => {
  const { slowness } = await measureMachine({ threads: 1 });
  expect(Object.values(slowness).filter((factor) => factor > 0 && factor < Infinity)).toHaveLength(3);
});
