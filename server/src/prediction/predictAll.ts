import { reportProgress } from "../base/progress";
import type { LabelledSentence } from "../corpus/document";
import type { Candidate } from "../corpus/span";
import type { Predictor } from "../protocol/predictor";
import { startPredictor, type PredictorOptions } from "./predictorProcess";

/** Enough to batch by length, and few enough that output starts soon. */
export const SENTENCES_AT_ONCE = 1000;

/** Loads a model, runs it over the sentences and unloads it. */
export async function predictAll(
  sentences: readonly LabelledSentence[],
  options: PredictorOptions,
): Promise<Candidate[][]> {
  reportProgress("running the model");
  const predictor = await startPredictor(options);
  try {
    const candidates: Candidate[][] = [];
    for await (const [, found] of predictEach(predictor, sentences)) {
      if (candidates.push(found) % 100 === 0) reportProgress("running the model", candidates.length / sentences.length);
    }
    return candidates;
  } finally {
    predictor.dispose();
  }
}

/** Each sentence with its candidates, without holding those of a whole corpus. */
export async function* predictEach<S extends Pick<LabelledSentence, "tokens">>(
  predictor: Predictor,
  sentences: readonly S[],
): AsyncGenerator<[S, Candidate[]]> {
  for (let from = 0; from < sentences.length; from += SENTENCES_AT_ONCE) {
    const part = sentences.slice(from, from + SENTENCES_AT_ONCE);
    const candidates = await predictor.predict(part.map(({ tokens }) => tokens));
    for (const [index, sentence] of part.entries()) yield [sentence, candidates[index]!];
  }
}
