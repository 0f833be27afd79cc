import { Emitter } from "vscode-languageserver";
import type { LabelledSentence } from "../../corpus/document";
import type { Candidate } from "../../corpus/span";
import { contentOf } from "../../review/sentenceKeys";
import type { ActiveModel } from "./activeModel";

/** Small, because sentences that scroll into view wait for the batch that is running. */
const BATCH_SIZE = 12;

/** About 60 MB. */
const CACHED_CANDIDATES = 600_000;

interface Wish {
  readonly sentences: readonly LabelledSentence[];
  readonly inBackground: boolean;
  /** Those before this index have been predicted. One that the cache drops later is not predicted again. */
  done: number;
}

/** Runs the active model over the sentences that are wanted, most urgent first, and remembers its answers. */
export class Predictions {
  private readonly predicted = new Emitter<readonly LabelledSentence[]>();
  readonly onDidPredict = this.predicted.event;
  /** By model and sentence, least recently used first. */
  private readonly cache = new Map<string, readonly Candidate[]>();
  private cachedCandidates = 0;
  private readonly wishes = new Map<string, Wish>();
  private running = false;

  constructor(
    private readonly model: ActiveModel,
    private readonly capacity = CACHED_CANDIDATES,
  ) {
    model.onDidChange(() => {
      for (const wish of this.wishes.values()) wish.done = 0;
      void this.run();
    });
  }

  /** Never calls the model. Labels play no part in the key, so accepting one costs no prediction. */
  cached(sentence: LabelledSentence): readonly Candidate[] | undefined {
    if (this.model.fingerprint === undefined) return undefined;
    const key = this.keyOf(sentence);
    const candidates = this.cache.get(key);
    if (candidates && this.cache.delete(key)) this.cache.set(key, candidates);
    return candidates;
  }

  /** Replaces what `who` wanted before. The latest wish is served first, and those in the background last. */
  want(who: string, sentences: readonly LabelledSentence[], { inBackground = false } = {}): void {
    this.wishes.delete(who);
    if (sentences.length > 0) this.wishes.set(who, { sentences, inBackground, done: 0 });
    void this.run();
  }

  private async run(): Promise<void> {
    if (this.running) return;
    this.running = true;
    try {
      for (let batch = this.nextBatch(); batch.length > 0; batch = this.nextBatch()) {
        const answers = await this.model.predict(batch.map(({ tokens }) => tokens));
        if (!answers) continue;
        batch.forEach((sentence, index) => this.remember(sentence, answers[index] ?? []));
        this.predicted.fire(batch);
      }
    } finally {
      this.running = false;
    }
  }

  private nextBatch(): LabelledSentence[] {
    if (this.model.status.state !== "ready") return [];
    const wishes = [...this.wishes.values()].reverse().sort((a, b) => +a.inBackground - +b.inBackground);
    for (const wish of wishes) {
      const batch = new Map<string, LabelledSentence>();
      while (wish.done < wish.sentences.length && batch.size < BATCH_SIZE) {
        const sentence = wish.sentences[wish.done++]!;
        if (!this.cached(sentence)) batch.set(this.keyOf(sentence), sentence);
      }
      if (batch.size > 0) return [...batch.values()];
    }
    return [];
  }

  private remember(sentence: LabelledSentence, candidates: readonly Candidate[]): void {
    this.cache.set(this.keyOf(sentence), candidates);
    // The entry itself counts as one, so that empty answers are bounded too.
    this.cachedCandidates += candidates.length + 1;
    for (const [key, dropped] of this.cache) {
      if (this.cachedCandidates <= this.capacity) break;
      this.cache.delete(key);
      this.cachedCandidates -= dropped.length + 1;
    }
  }

  private keyOf(sentence: LabelledSentence): string {
    return `${this.model.fingerprint} ${contentOf(sentence)}`;
  }
}
