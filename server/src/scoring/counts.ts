import { sum } from "../base/collections";

export interface Counts {
  readonly correct: number;
  readonly predicted: number;
  readonly gold: number;
}

/** Precision, recall and F1 from 0 to 1, with the counts behind them. */
export interface Score extends Counts {
  readonly precision: number;
  readonly recall: number;
  readonly f1: number;
}

export function totalOf(parts: readonly Counts[]): Counts {
  const total = (key: keyof Counts): number => sum(parts.map((counts) => counts[key]));
  return { correct: total("correct"), predicted: total("predicted"), gold: total("gold") };
}

export function scoreOf({ correct, predicted, gold }: Counts): Score {
  return {
    precision: ratio(correct, predicted),
    recall: ratio(correct, gold),
    f1: ratio(2 * correct, predicted + gold),
    correct,
    predicted,
    gold,
  };
}

/** 0/0 is 0. */
export function ratio(numerator: number, denominator: number): number {
  return denominator === 0 ? 0 : numerator / denominator;
}
