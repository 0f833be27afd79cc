import { EventEmitter } from "node:events";
import { LRUCache } from "lru-cache";
import { fingerprintOf } from "../corpus/fingerprint";
import type { Candidate } from "../corpus/span";
import type { ActiveModel } from "./activeModel";

interface Words {
  readonly tokens: readonly string[];
}

/** Small, because sentences that scroll into view wait for the batch that is running. */
const BATCH_SIZE = 12;

/** About 60 MB. */
const CACHED_PREDICTIONS = 600_000;

interface Request {
  readonly sentences: readonly Words[];
  readonly inBackground: boolean;
  /** Those before this index have been predicted. One that the cache drops later is not predicted again. */
  done: number;
}

/** Runs the active model over the sentences that are wanted, most urgent first, and remembers its answers. */
export class Predictions extends EventEmitter<{ predict: [readonly Words[]] }> {
  private readonly cache: LRUCache<string, readonly Candidate[]>;
  private readonly requests = new Map<unknown, Request>();
  private running = false;

  constructor(
    readonly model: ActiveModel,
    capacity = CACHED_PREDICTIONS,
  ) {
    super();
    // The entry itself counts as one, so that empty answers are bounded too.
    this.cache = new LRUCache({ maxSize: capacity, sizeCalculation: (predictions) => predictions.length + 1 });
    model.on("change", () => {
      for (const request of this.requests.values()) request.done = 0;
      void this.run();
    });
  }

  /** Never calls the model. Labels play no part in the key, so accepting one costs no prediction. */
  cached(sentence: Words): readonly Candidate[] | undefined {
    return this.model.fingerprint === undefined ? undefined : this.cache.get(this.keyOf(sentence));
  }

  /** Replaces what `who` wanted before. The latest request is served first, and those in the background last. */
  want(who: unknown, sentences: readonly Words[], { inBackground = false } = {}): void {
    this.requests.delete(who);
    if (sentences.length > 0) this.requests.set(who, { sentences, inBackground, done: 0 });
    void this.run();
  }

  private async run(): Promise<void> {
    if (this.running) return;
    this.running = true;
    try {
      for (let batch = this.nextBatch(); batch.length > 0; batch = this.nextBatch()) {
        const answers = await this.model.predict(batch.map(({ tokens }) => tokens));
        if (!answers) continue;
        batch.forEach((sentence, index) => this.cache.set(this.keyOf(sentence), answers[index] ?? []));
        this.emit("predict", batch);
      }
    } finally {
      this.running = false;
    }
  }

  private nextBatch(): Words[] {
    if (this.model.status.state !== "ready") return [];
    for (const request of [...this.requests.values()].reverse().sort((a, b) => +a.inBackground - +b.inBackground)) {
      const batch = new Map<string, Words>();
      while (request.done < request.sentences.length && batch.size < BATCH_SIZE) {
        const sentence = request.sentences[request.done++]!;
        if (!this.cached(sentence)) batch.set(this.keyOf(sentence), sentence);
      }
      if (batch.size > 0) return [...batch.values()];
    }
    return [];
  }

  private keyOf(sentence: Words): string {
    return `${this.model.fingerprint} ${fingerprintOf(sentence)}`;
  }
}
