import { sum } from "../../server/src/base/collections";
import { Random } from "../../server/src/models/random";
import { scoreOf, type Counts } from "../../server/src/scoring/counts";
import { quantile } from "../quantile";

const DRAWS = 2000;

export interface Gain {
  readonly value: number;
  /** The 95% interval. */
  readonly low: number;
  readonly high: number;
}

export function f1Of(documents: readonly Counts[]): number {
  const total = (count: keyof Counts): number => sum(documents.map((document) => document[count]));
  return scoreOf({ correct: total("correct"), predicted: total("predicted"), gold: total("gold") }).f1;
}

/** A paired bootstrap: each draw takes the same documents from both sides. */
export function gainInF1(baseline: readonly Counts[], challenger: readonly Counts[]): Gain {
  const random = new Random("bootstrap");
  const gains = Array.from({ length: DRAWS }, () => {
    const drawn = baseline.map(() => random.below(baseline.length));
    return f1Of(drawn.map((index) => challenger[index]!)) - f1Of(drawn.map((index) => baseline[index]!));
  });
  return { value: f1Of(challenger) - f1Of(baseline), low: quantile(gains, 0.025), high: quantile(gains, 0.975) };
}
