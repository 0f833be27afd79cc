import type { Signals } from "./signals";

export type Weights = { readonly bias: number } & Partial<Signals>;

/** What speaks for a lead: the lexicon with no model at hand, the lexicon beside a model, or a model alone. */
export type Backing = "lexicon" | "both" | "model";

/** A logistic regression for each backing. */
export type Ranking = Record<Backing, Weights>;

/** One default for every corpus, as `npm run bench:ranking -- --fit` prints it. See docs/ranking.md. */
export const defaultRanking: Ranking = {
  lexicon: {
    bias: -4.99,
    share: 2.51,
    cautiousShare: 1.47,
    frequency: 0.26,
    shareOfLonger: -0.92,
    sameType: -0.95,
    suffix: 1.54,
    sameTypeSuffix: -1.52,
    surname: -1.54,
    wordBefore: 1.42,
    wordAfter: 2.83,
    firstWord: 0.83,
    capital: 0.46,
    number: -1.52,
    title: -0.07,
  },
  both: {
    bias: -3.24,
    model: 0.32,
    modelOnSameType: -0.18,
    modelOnLonger: -0.56,
    share: 1.49,
    cautiousShare: 0.84,
    frequency: 0.2,
    shareOfLonger: -0.64,
    sameType: -1.02,
    suffix: 1.33,
    sameTypeSuffix: -1.62,
    surname: -1.54,
    wordBefore: 1.22,
    wordAfter: 2.54,
    firstWord: 0.65,
    capital: 0.46,
    number: -1.41,
    title: -0.13,
  },
  model: {
    bias: -1.93,
    model: 0.66,
    modelOnSameType: -0.32,
    modelOnLonger: -1.56,
    shareOfLonger: -0.27,
    sameType: -1.55,
    suffix: 0.3,
    sameTypeSuffix: -0.61,
    surname: -0.8,
    wordBefore: 1.48,
    wordAfter: 0.43,
    firstWord: 0.3,
    capital: -0.07,
    number: 0.32,
    title: 5.74,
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
