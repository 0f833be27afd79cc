import { mean } from "simple-statistics";
import { sameEntity, type Entity } from "../corpus/span";
import type { Figures } from "../protocol/report";
import { totalOf, type Counts } from "../scoring/counts";
import { clusteredF1, correctShare } from "../scoring/intervals";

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
  return {
    precision: correctShare(outers, ({ predicted }) => predicted),
    recall: correctShare(outers, ({ gold }) => gold),
    f1: clusteredF1(outers),
    ...totalOf(outers),
  };
}
