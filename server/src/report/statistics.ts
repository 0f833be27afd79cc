import { sum } from "../base/collections";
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
  const value = mean(values);
  if (values.length < 2) return { value };
  return { value, deviation: Math.sqrt(sum(values.map((each) => (each - value) ** 2)) / (values.length - 1)) };
}

/** Undefined for fewer than three pairs, which always lie on a line, and for a side that does not vary. */
export function pearson(pairs: readonly (readonly [number, number])[]): number | undefined {
  const meanX = mean(pairs.map(([x]) => x));
  const meanY = mean(pairs.map(([, y]) => y));
  const centred = pairs.map(([x, y]) => [x - meanX, y - meanY] as const);
  const spread = Math.sqrt(sum(centred.map(([x]) => x * x)) * sum(centred.map(([, y]) => y * y)));
  return pairs.length < 3 || spread < 1e-12 ? undefined : sum(centred.map(([x, y]) => x * y)) / spread;
}

export function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}
