import { decodeNested } from "../corpus/decoding";
import type { Candidate, ScoredEntity } from "../corpus/span";
import { decodeDefault } from "../review/ranking";
import { readRunLexicon } from "./results";
import { readStoredRun } from "./store";

export type Decoder = (tokens: readonly string[], candidates: readonly Candidate[]) => ScoredEntity[];

export const paperDecoder: Decoder = (_, candidates) => decodeNested(candidates);

/** How a run reads bare text unless the paper's decoding is asked for. */
export function defaultDecoder(directory: string): Decoder {
  // The ranking makes up for never having seen an inner entity. A model that has seen them all needs none.
  if (readStoredRun(directory).settings.supervision === "gold") return paperDecoder;
  const lexicon = readRunLexicon(directory);
  return (tokens, candidates) => decodeDefault(tokens, candidates, { lexicon });
}
