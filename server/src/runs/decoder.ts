import { decodeNested } from "../corpus/decoding";
import type { Candidate, ScoredEntity } from "../corpus/span";
import type { RunSettings } from "../protocol/runs";
import { decodeDefault } from "../review/ranking";
import { readRunLexicon } from "./results";
import { readStoredRun } from "./store";

export type Decoder = (tokens: readonly string[], candidates: readonly Candidate[]) => ScoredEntity[];

export const paperDecoder: Decoder = (_, candidates) => decodeNested(candidates);

/** How a run reads bare text unless the paper's decoding is asked for. */
export function defaultDecoder(directory: string): Decoder {
  if (!usesRanking(readStoredRun(directory).settings)) return paperDecoder;
  const lexicon = readRunLexicon(directory);
  return (tokens, candidates) => decodeDefault(tokens, candidates, { lexicon });
}

/** The ranking judges a model's guesses at inner entities. A CRF makes none, and a model that has seen all needs none. */
export function usesRanking({ supervision, head }: RunSettings): boolean {
  return supervision !== "gold" && head !== "crf";
}
