import { mean } from "simple-statistics";
import { sum } from "../base/collections";
import { Z_95 } from "../base/statistics";
import { sameEntity, type Entity } from "../corpus/span";
import type { Figure, Figures } from "../protocol/report";
import { ratio, type Counts } from "../scoring/counts";

/** One audited outer entity's counts, from what each seed predicted inside it. */
export function countsInside(
  gold: readonly Entity[],
  predictedBySeed: readonly (readonly Entity[])[],
  weight = 1,
): Counts {
  const isCorrect = (entity: Entity): boolean => gold.some((other) => sameEntity(entity, other));
  return {
    correct: weight * mean(predictedBySeed.map((predicted) => predicted.filter(isCorrect).length)),
    predicted: weight * mean(predictedBySeed.map((predicted) => predicted.length)),
    gold: weight * gold.length,
  };
}

/** Within precision, recall and F1 with 95% intervals, from a random sample of outer entities. */
export function estimateWithin(outers: readonly Counts[]): Figures {
  const correctAmong = (trialsOf: (counts: Counts) => number): Share =>
    clusteredShare(outers.map((counts) => ({ hits: counts.correct, trials: trialsOf(counts) })));
  // F1 is no share of trials, but Jaccard's index J is, and F1 = 2J / (1 + J) rises with it.
  const jaccard = correctAmong(({ correct, predicted, gold }) => predicted + gold - correct);
  const toF1 = (index: number): number => (2 * index) / (1 + index);
  return {
    precision: correctAmong(({ predicted }) => predicted),
    recall: correctAmong(({ gold }) => gold),
    f1: { value: toF1(jaccard.value), interval: [toF1(jaccard.interval[0]), toF1(jaccard.interval[1])] },
    correct: sum(outers.map(({ correct }) => correct)),
    predicted: sum(outers.map(({ predicted }) => predicted)),
    gold: sum(outers.map(({ gold }) => gold)),
  };
}

type Share = Required<Pick<Figure, "value" | "interval">>;

/**
 * Wilson's interval, which unlike a bootstrap's does not shrink to a point when nothing was right. The trials inside
 * one outer entity succeed or fail together, so they count only as many as the ratio's variance implies.
 */
function clusteredShare(clusters: readonly { hits: number; trials: number }[]): Share {
  const trials = sum(clusters.map((cluster) => cluster.trials));
  const p = ratio(sum(clusters.map(({ hits }) => hits)), trials);
  if (trials === 0) return { value: p, interval: [0, 1] };

  const variance = sum(clusters.map((cluster) => (cluster.hits - p * cluster.trials) ** 2)) / trials ** 2;
  const n = variance > 0 ? Math.min(trials, (p * (1 - p)) / variance) : trials;
  const pull = Z_95 ** 2 / n;
  const centre = (p + pull / 2) / (1 + pull);
  const reach = (Z_95 * Math.sqrt((p * (1 - p) + pull / 4) / n)) / (1 + pull);
  return { value: p, interval: [Math.max(0, centre - reach), Math.min(1, centre + reach)] };
}
