import { z } from "zod";
import type { LabelledSentence } from "../corpus/document";
import { fingerprintOf } from "../corpus/fingerprint";
import { Phrases, storedUsageSchema } from "./phrases";
import { stem } from "./stem";
import { storedWordsSchema, Words } from "./words";

const VERSION = 1;

const usages = z.array(storedUsageSchema);
const storedSchema = z.object({
  version: z.literal(VERSION),
  phrases: usages,
  stemmed: usages,
  words: storedWordsSchema,
  sentences: z.array(z.string()),
});

export type StoredLexicon = z.infer<typeof storedSchema>;

/** What a corpus labels as outermost entities, and how reliably it does so. */
export class Lexicon {
  /** How many sentences have been counted or uncounted so far. */
  changes = 0;
  private readonly sentences = new Set<LabelledSentence>();
  /** The fingerprints of the sentences behind a restored lexicon, so that adding them again counts nothing twice. */
  private restored = new Set<string>();
  private readonly stems = new Map<string, string>();
  readonly words = new Words();
  /** Entities as they are spelt. */
  readonly phrases = new Phrases(this.sentences);
  /** The same across letter case and inflection. */
  readonly stemmed = new Phrases(this.sentences, (token) => this.stemOf(token));

  static from(sentences: Iterable<LabelledSentence>): Lexicon {
    const lexicon = new Lexicon();
    lexicon.add(sentences);
    return lexicon;
  }

  static fromJSON(json: unknown): Lexicon {
    const { data } = storedSchema.safeParse(json);
    if (!data) throw new Error("it is damaged, or from a newer Nestling");
    const lexicon = new Lexicon();
    lexicon.phrases.restore(data.phrases);
    lexicon.stemmed.restore(data.stemmed);
    lexicon.words.restore(data.words);
    lexicon.restored = new Set(data.sentences);
    return lexicon;
  }

  add(sentences: Iterable<LabelledSentence>): void {
    for (const sentence of sentences) {
      if (this.sentences.has(sentence)) continue;
      this.sentences.add(sentence);
      this.tally(sentence, 1);
    }
  }

  /** Takes the same objects that were added. */
  remove(sentences: Iterable<LabelledSentence>): void {
    for (const sentence of sentences) if (this.sentences.delete(sentence)) this.tally(sentence, -1);
  }

  /** Whether a restored lexicon has counted this sentence. */
  wasBuiltFrom(sentence: LabelledSentence): boolean {
    return this.restored.size > 0 && this.restored.has(fingerprintOf(sentence));
  }

  toJSON(): StoredLexicon {
    return {
      version: VERSION,
      phrases: this.phrases.store(),
      stemmed: this.stemmed.store(),
      words: this.words.store(),
      sentences: [...new Set([...this.restored, ...[...this.sentences].map(fingerprintOf)])],
    };
  }

  private tally(sentence: LabelledSentence, change: 1 | -1): void {
    if (this.wasBuiltFrom(sentence)) return;
    this.changes++;
    this.phrases.tally(sentence, change);
    this.stemmed.tally(sentence, change);
    this.words.tally(sentence, change);
  }

  stemOf(token: string): string {
    let key = this.stems.get(token);
    if (key === undefined) this.stems.set(token, (key = stem(token)));
    return key;
  }
}
