import table from "./prior.json";
import { modelSignalNames } from "./modelSignals";
import { spanSignalNames, typeSignalNames } from "./signals";

export type Weights = Readonly<Record<string, number>>;

/** Logistic regressions for candidates whose text the lexicon knows with that type, and for all others. */
export interface Prior<Row = Weights> {
  readonly known: Row;
  readonly unknown: Row;
  /** What a model's opinion adds to each. */
  readonly modelOnKnown: Row;
  readonly modelOnUnknown: Row;
}

/** One prior for every corpus, as `npm run bench:ranking -- --fit` writes it. See docs/ranking.md. */
export const defaultPrior: Prior = table;

export const flatWeightNames = ["bias", ...Object.keys(spanSignalNames), ...Object.keys(typeSignalNames)];
export const modelWeightNames = ["bias", ...Object.keys(modelSignalNames)];

/** Each row as a list, in the order in which signals are stored. */
export function inOrder({ known, unknown, modelOnKnown, modelOnUnknown }: Prior): Prior<number[]> {
  const listed = (weights: Weights, names: readonly string[]): number[] => names.map((name) => weights[name] ?? 0);
  return {
    known: listed(known, flatWeightNames),
    unknown: listed(unknown, flatWeightNames),
    modelOnKnown: listed(modelOnKnown, modelWeightNames),
    modelOnUnknown: listed(modelOnUnknown, modelWeightNames),
  };
}

export function sigmoid(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}
