import type { LabelledSentence } from "../corpus/document";
import type { Candidate } from "../corpus/span";
import { startPredictor } from "./predictorProcess";

const SENTENCES_AT_ONCE = 1000;

/** Loads a model, runs it over the sentences and unloads it. */
export async function predictAll(
  sentences: readonly LabelledSentence[],
  options: Parameters<typeof startPredictor>[0],
): Promise<Candidate[][]> {
  const predictor = await startPredictor(options);
  try {
    const candidates: Candidate[][] = [];
    for (let from = 0; from < sentences.length; from += SENTENCES_AT_ONCE) {
      const part = sentences.slice(from, from + SENTENCES_AT_ONCE);
      candidates.push(...(await predictor.predict(part.map(({ tokens }) => tokens))));
    }
    return candidates;
  } finally {
    predictor.dispose();
  }
}
