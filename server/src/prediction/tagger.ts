import { reportProgress } from "../base/progress";
import type { ScoredEntity } from "../corpus/span";
import type { Splitter } from "../corpus/rawText/splitter";
import type { DecodingName } from "../protocol/report";
import { decoderOf } from "../runs/ranking";
import { splitterOf } from "../runs/splitting";
import { predictEach } from "./predictAll";
import { startPredictor, type PredictorOptions } from "./predictorProcess";

/** A finished run, ready to find entities in bare text. `predict` and the library both use it. */
export interface Tagger {
  readonly splitter: Splitter;
  /** The entities of each sentence. */
  tag(sentences: readonly { readonly tokens: readonly string[] }[]): Promise<ScoredEntity[][]>;
  dispose(): void;
}

export async function startTagger(options: PredictorOptions, decoding: DecodingName = "default"): Promise<Tagger> {
  const predictor = await startPredictor(options);
  try {
    const decode = decoderOf(options.modelDirectory, decoding);
    let tagged = 0;
    return {
      splitter: splitterOf(options.modelDirectory),
      async tag(sentences) {
        reportProgress(`tagging sentences ${tagged + 1} to ${(tagged += sentences.length)}`);
        const found: ScoredEntity[][] = [];
        for await (const [{ tokens }, candidates] of predictEach(predictor, sentences))
          found.push(decode(tokens, candidates));
        return found;
      },
      dispose: () => predictor.dispose(),
    };
  } catch (error) {
    predictor.dispose();
    throw error;
  }
}
