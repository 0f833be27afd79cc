/** 95% intervals for scores on a random sample of clusters, such as outer entities. */
import { sum } from "../base/collections";
import { Z_95 } from "../base/statistics";
import { ratio, type Counts } from "./counts";

export interface Estimated {
  readonly value: number;
  readonly interval: readonly [low: number, high: number];
}

/**
 * Wilson's interval, which unlike a bootstrap's does not shrink to a point when nothing was right. The trials of one
 * cluster succeed or fail together, so they count only as many as the ratio's variance implies (Kish's design effect).
 * Where nothing varies, a cluster counts as one trial.
 */
export function correctShare(clusters: readonly Counts[], trialsOf: (counts: Counts) => number): Estimated {
  const trials = sum(clusters.map(trialsOf));
  const p = ratio(sum(clusters.map(({ correct }) => correct)), trials);
  if (trials === 0) return { value: p, interval: [0, 1] };

  const variance = sum(clusters.map((counts) => (counts.correct - p * trialsOf(counts)) ** 2)) / trials ** 2;
  const implied = variance > 0 ? (p * (1 - p)) / variance : clusters.filter((counts) => trialsOf(counts) > 0).length;
  const n = Math.min(trials, implied);
  const pull = Z_95 ** 2 / n;
  const centre = (p + pull / 2) / (1 + pull);
  const reach = (Z_95 * Math.sqrt((p * (1 - p) + pull / 4) / n)) / (1 + pull);
  return { value: p, interval: [Math.max(0, centre - reach), Math.min(1, centre + reach)] };
}

/** F1 is no share of trials, but Jaccard's index J is, and F1 = 2J / (1 + J) rises with it. */
export function clusteredF1(clusters: readonly Counts[]): Estimated {
  const { value, interval } = correctShare(clusters, ({ correct, predicted, gold }) => predicted + gold - correct);
  const toF1 = (index: number): number => (2 * index) / (1 + index);
  return { value: toF1(value), interval: [toF1(interval[0]), toF1(interval[1])] };
}
