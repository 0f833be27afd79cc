import { sum } from "../base/collections";
import type { Corpus, CorpusSentence } from "../project/corpus";
import type { Focus } from "../protocol/reviewPanel";
import { Doubts, type DoubtOptions } from "./doubts";
import type { Asked } from "./questions";
import type { Sharing } from "./sharing";
import { isTraining } from "./suggester";

/** Only doubts this strong interrupt the other questions. */
const STRONG = 0.5;
/** A larger corpus costs minutes, so it is doubted only on request. */
const MOST_TOKENS_UNASKED = 400_000;

/** The doubts of one review. The queue has those of the training split, and the mode `doubts` those of every split. */
export class DoubtQueue {
  private readonly started = new Map<boolean, Promise<void>>();
  private readonly ready = new Map<boolean, Doubts>();
  private readonly stop = new AbortController();
  private readonly shares = new Map<boolean, number>();
  private tokens: number | undefined;
  private hasHeldOut = false;

  constructor(
    private readonly corpus: Corpus,
    private readonly paths?: ReadonlySet<string>,
  ) {}

  /** Settles when the doubts for this mode are among its questions. */
  prepare({ mode = "queue" }: Focus, options: Pick<DoubtOptions, "onProgress" | "model"> = {}): Promise<void> {
    const isUnderReview = ({ path }: CorpusSentence): boolean => this.paths?.has(path) ?? true;
    if (mode === "doubts")
      this.hasHeldOut ||= this.corpus.sentences.some((each) => isUnderReview(each) && !isTraining(each));
    const withHeldOut = mode === "doubts" && this.hasHeldOut;
    if (this.started.has(withHeldOut)) return this.started.get(withHeldOut)!;
    if (mode === "queue") this.tokens ??= sum(this.corpus.sentences.map(({ tokens }) => tokens.length));
    if (mode !== "doubts" && (mode !== "queue" || this.tokens! > MOST_TOKENS_UNASKED)) return Promise.resolve();
    const { signal } = this.stop;
    const isWanted = (sentence: CorpusSentence): boolean =>
      isUnderReview(sentence) && (withHeldOut || isTraining(sentence));
    const work = Doubts.about(this.corpus, {
      onProgress: (share) => this.shares.set(withHeldOut, share),
      ...options,
      isWanted,
      signal,
    }).then(
      (doubts) => void this.ready.set(withHeldOut, doubts),
      (error: unknown) => {
        if (!signal.aborted) throw error;
      },
    );
    this.started.set(withHeldOut, work);
    return work;
  }

  /** From 0 to 1, while the mode `doubts` has nothing to ask yet. */
  progress({ mode }: Focus): number | undefined {
    return mode === "doubts" && !this.ready.has(this.hasHeldOut) ? (this.shares.get(this.hasHeldOut) ?? 0) : undefined;
  }

  *questions({ mode, outerType }: Focus, sharing: Sharing): Generator<Asked, void> {
    const doubts = this.ready.get(mode === "doubts" && this.hasHeldOut);
    for (const doubt of doubts?.all ?? []) {
      if (mode !== "doubts" && doubt.score < STRONG) return;
      const { start, end, type } = (doubt.label ?? doubt.instead)!;
      if ((outerType ?? type) === type && sharing.hasWords(doubt.sentence.tokens.slice(start, end)))
        yield doubts!.questionFor(doubt);
    }
  }

  dispose(): void {
    this.stop.abort();
    for (const doubts of this.ready.values()) doubts.dispose();
  }
}
