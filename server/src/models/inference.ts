import type { Candidate } from "../corpus/span";
import { CANDIDATE_FLOOR } from "../protocol/predictor";
import type { Hardware } from "../runtime/session";
import type { Floats } from "../tensor/values";
import type { BatchSpan } from "./batch";
import { Forward } from "./forward";
import { TRANSITIONS } from "./heads/crf";
import type { Model } from "./model";
import type { Weights } from "./pass";
import { row } from "./tableRows";
import { Viterbi } from "./tagging";
import { spansOf, type Window } from "./windows";

/** Enough rows to keep the matrix products efficient, and few enough to keep memory small. */
const WORDS_PER_BATCH = 768;

/** Gives the frozen part of the encoder for some sentences. */
export type FrozenSource = (sentences: readonly (readonly string[])[]) => Floats;

type Found = Candidate & BatchSpan;

/** A trained model, ready to score the spans of any sentences. */
export class Inference {
  private constructor(
    private readonly model: Model,
    private readonly forward: Forward,
    private readonly frozen?: FrozenSource,
    private readonly viterbi?: Viterbi,
  ) {}

  static async create(model: Model, weights: Weights, hardware: Hardware, frozen?: FrozenSource): Promise<Inference> {
    const forward = await Forward.compile(
      (pass) => model.scores(pass).logits.logSoftmax(),
      weights,
      hardware,
      !!frozen,
    );
    const viterbi = model.isTagger ? new Viterbi(model.architecture.types, weights.get(TRANSITIONS)!.data) : undefined;
    return new Inference(model, forward, frozen, viterbi);
  }

  async candidates(sentences: readonly (readonly string[])[]): Promise<Candidate[][]> {
    const { targetTypes } = this.model.architecture;
    const results = sentences.map((): Candidate[] => []);
    const windows = sentences.flatMap((words, index) => this.model.windows(words).map((w) => ({ ...w, index })));

    for (const group of groupByLength(windows)) {
      const found = await (this.viterbi ? this.tag(group, this.viterbi) : this.classify(group));
      for (const { sentence, start, end, ...verdict } of found) {
        const { index, offset } = group[sentence]!;
        if (targetTypes && !targetTypes.includes(verdict.type)) continue;
        results[index]!.push({ start: offset + start, end: offset + end, ...verdict });
      }
    }
    return results;
  }

  dispose(): Promise<void> {
    return this.forward.dispose();
  }

  private async classify(windows: readonly Window[]): Promise<Found[]> {
    const { types, head } = this.model.architecture;
    const spans = windows.flatMap((window, sentence) =>
      spansOf(window, head.maxSpanWidth).map(({ start, end }) => ({ sentence, start, end })),
    );
    const { data } = await this.run(windows, spans);
    const found: Found[] = [];
    spans.forEach((span, index) => {
      const none = index * (types.length + 1);
      for (let type = 0; type < types.length; type++) {
        const logProbability = data[none + 1 + type]!;
        const logOdds = logProbability - data[none]!;
        if (logOdds < CANDIDATE_FLOOR) continue;
        found.push({ ...span, type: types[type]!, probability: Math.exp(logProbability), logOdds });
      }
    });
    return found;
  }

  private async tag(windows: readonly Window[], viterbi: Viterbi): Promise<Found[]> {
    const emissions = await this.run(windows, []);
    let word = 0;
    return windows.flatMap(({ words, own }, sentence) =>
      viterbi
        .entities(words.map(() => row(emissions, word++)))
        .filter(({ start }) => own.start <= start && start < own.end)
        .map((entity) => ({ ...entity, sentence })),
    );
  }

  private run(windows: readonly Window[], spans: readonly BatchSpan[]): Promise<Floats> {
    const sentences = windows.map(({ words }) => words);
    return this.forward.run({ sentences, spans, frozen: this.frozen?.(sentences) });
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
