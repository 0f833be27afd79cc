import type { Signals } from "./signals";

export type Weights = { readonly bias: number } & Partial<Signals>;

/** Logistic regressions, one default for every corpus. docs/ranking.md says how they were fitted. */
export const defaultWeights: Record<"withoutModel" | "withModel", Weights> = {
  withoutModel: {
    bias: -4.9,
    lexicon: 3.6,
    frequency: 0.4,
    sameType: -0.8,
    suffix: 0.7,
    sameTypeSuffix: -2.2,
    afterFunctionWord: 0.9,
    ordinaryWords: -1.3,
    partOfLonger: -1.4,
  },
  withModel: {
    bias: -2,
    model: 0.5,
    lexicon: 2,
    frequency: 0.2,
    sameType: -0.6,
    suffix: 0.5,
    sameTypeSuffix: -2,
    afterFunctionWord: 0.9,
    ordinaryWords: -1,
    partOfLonger: -1.2,
  },
};

/** The log-odds that a lead with these signals is an entity. */
export function weigh(signals: Signals, weights: Weights): number {
  let logOdds = weights.bias;
  for (const name in signals) logOdds += signals[name as keyof Signals] * (weights[name as keyof Signals] ?? 0);
  return logOdds;
}

export function sigmoid(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}
