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
    bias: -4.12,
    model: 0.15,
    modelOnSameType: -0.07,
    modelOnLonger: -0.31,
    share: 2.03,
    cautiousShare: 1.12,
    frequency: 0.23,
    shareOfLonger: -0.78,
    sameType: -0.98,
    suffix: 1.39,
    sameTypeSuffix: -1.55,
    surname: -1.56,
    wordBefore: 1.36,
    wordAfter: 2.67,
    firstWord: 0.74,
    capital: 0.47,
    number: -1.47,
    title: -0.09,
  },
  model: {
    bias: -1.99,
    model: 0.66,
    modelOnSameType: -0.31,
    modelOnLonger: -1.47,
    shareOfLonger: -0.35,
    sameType: -1.51,
    suffix: 0.33,
    sameTypeSuffix: -0.61,
    surname: -0.79,
    wordBefore: 1.59,
    wordAfter: 0.46,
    firstWord: 0.32,
    capital: -0.11,
    number: 0.28,
    title: 5.6,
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
