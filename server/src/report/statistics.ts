import { mean, sampleCorrelation, sampleStandardDeviation } from "simple-statistics";
import type { Figure, Figures } from "../protocol/report";
import type { Score } from "../scoring/counts";

/** The mean of each figure and count over seeds. */
export function overSeeds(scores: readonly Score[]): Figures {
  const column = (name: keyof Score): number[] => scores.map((score) => score[name]);
  return {
    precision: figureOf(column("precision")),
    recall: figureOf(column("recall")),
    f1: figureOf(column("f1")),
    correct: mean(column("correct")),
    predicted: mean(column("predicted")),
    gold: mean(column("gold")),
  };
}

function figureOf(values: readonly number[]): Figure {
  const value = mean([...values]);
  return values.length < 2 ? { value } : { value, deviation: sampleStandardDeviation([...values]) };
}

/** Undefined for fewer than three pairs, which always lie on a line, and for a side that does not vary. */
export function pearson(pairs: readonly (readonly [number, number])[]): number | undefined {
  const sides = [pairs.map(([x]) => x), pairs.map(([, y]) => y)] as const;
  return pairs.length < 3 || sides.some((side) => new Set(side).size < 2) ? undefined : sampleCorrelation(...sides);
}
