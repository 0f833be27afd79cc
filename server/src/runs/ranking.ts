/** What a run knows beside its weights, and how it reads bare text with that. */
import { decodeNested } from "../corpus/decoding";
import type { Candidate, ScoredEntity } from "../corpus/span";
import type { DecodingName } from "../protocol/report";
import type { RunSettings } from "../protocol/runs";
import { decodeBareText } from "../ranking/bareText";
import type { Lexicon } from "../ranking/lexicon";
import { Ranker } from "../ranking/ranker";
import { readRunLessons, readRunLexicon } from "./results";
import { readStoredRun } from "./store";

/** @param threshold The lowest score of an inner entity, or under the paper's decoding of any. */
export type Decoder = (
  tokens: readonly string[],
  predictions: readonly Candidate[],
  threshold?: number,
) => ScoredEntity[];

/** `predict`, the report and a run's own scores all decode here. */
export function decoderOf(directory: string, decoding: DecodingName = "default"): Decoder {
  const { settings } = readStoredRun(directory);
  const wanted = (predictions: readonly Candidate[]): readonly Candidate[] =>
    settings.types ? predictions.filter(({ type }) => settings.types!.includes(type)) : predictions;
  if (decoding === "paper" || !usesRanking(settings)) {
    return (_, predictions, threshold = 0.5) => {
      const bar = Math.log(threshold / (1 - threshold));
      return decodeNested(wanted(predictions).map((each) => ({ ...each, logOdds: each.logOdds - bar })));
    };
  }
  // On bare text the outer entities rest on the model alone, so there it is trusted in full.
  const ranker = new Ranker(readRunLexicon(directory), { trust: 1 });
  ranker.learn(readRunLessons(directory));
  return (tokens, predictions, threshold) =>
    decodeBareText(ranker, tokens, wanted(predictions), threshold).filter(
      ({ type }) => settings.types?.includes(type) ?? true,
    );
}

/** The ranking judges a model's guesses at inner entities. A CRF makes none, and a model that has seen all needs none. */
export function usesRanking({ supervision, head }: RunSettings): boolean {
  return supervision !== "gold" && head !== "crf";
}

/** What suggesting with a run needs to know of its training. */
export function trainingOf(directory: string): { lexicon: Lexicon; learntUntil?: string } {
  const { settings, created } = readStoredRun(directory);
  return { lexicon: readRunLexicon(directory), learntUntil: settings.supervision === "flat" ? undefined : created };
}
