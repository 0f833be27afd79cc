import type { Candidate } from "../corpus/span";
import { CANDIDATE_FLOOR } from "../protocol/predictor";
import type { Hardware } from "../runtime/session";
import type { Floats } from "../tensor/values";
import { Forward } from "./forward";
import type { Model } from "./model";
import type { Weights } from "./pass";
import { spansOf, type Window } from "./windows";

/** Enough rows to keep the matrix products efficient, and few enough to keep memory small. */
const WORDS_PER_BATCH = 768;

/** Gives the frozen part of the encoder for some sentences. */
export type FrozenSource = (sentences: readonly (readonly string[])[]) => Floats;

/** A trained model, ready to score the spans of any sentences. */
export class Inference {
  private constructor(
    private readonly model: Model,
    private readonly forward: Forward,
    private readonly frozen?: FrozenSource,
  ) {}

  static async create(model: Model, weights: Weights, hardware: Hardware, frozen?: FrozenSource): Promise<Inference> {
    const forward = await Forward.compile(
      (pass) => model.scores(pass).logits.logSoftmax(),
      weights,
      hardware,
      !!frozen,
    );
    return new Inference(model, forward, frozen);
  }

  async candidates(sentences: readonly (readonly string[])[]): Promise<Candidate[][]> {
    const { types, head } = this.model.architecture;
    const results = sentences.map((): Candidate[] => []);
    const windows = sentences.flatMap((words, index) => this.model.windows(words).map((w) => ({ ...w, index })));

    for (const group of groupByLength(windows)) {
      const words = group.map((window) => window.words);
      const spans = group.flatMap((window, sentence) =>
        spansOf(window, head.maxSpanWidth).map(({ start, end }) => ({ sentence, start, end })),
      );
      const { data } = await this.forward.run({ sentences: words, spans, frozen: this.frozen?.(words) });
      spans.forEach(({ sentence, start, end }, spanIndex) => {
        const { index, offset } = group[sentence]!;
        const none = spanIndex * (types.length + 1);
        for (let type = 0; type < types.length; type++) {
          const logProbability = data[none + 1 + type]!;
          const logOdds = logProbability - data[none]!;
          if (logOdds < CANDIDATE_FLOOR) continue;
          const probability = Math.exp(logProbability);
          results[index]!.push({ start: offset + start, end: offset + end, type: types[type]!, probability, logOdds });
        }
      });
    }
    return results;
  }

  dispose(): Promise<void> {
    return this.forward.dispose();
  }
}

/** Batches of windows of similar length, so that little is padded. */
export function groupByLength<W extends Pick<Window, "words">>(windows: readonly W[]): W[][] {
  const groups: W[][] = [];
  for (const window of windows.toSorted((a, b) => a.words.length - b.words.length)) {
    const last = groups.at(-1);
    if (last && (last.length + 1) * window.words.length <= WORDS_PER_BATCH) last.push(window);
    else groups.push([window]);
  }
  return groups;
}
