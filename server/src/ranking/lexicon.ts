import { z } from "zod";
import type { LabelledSentence } from "../corpus/document";
import { fingerprintOf } from "../corpus/fingerprint";
import { outermost } from "../corpus/nesting";
import { Phrases, storedUsageSchema, type Counted } from "./phrases";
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
  private readonly sentences = new Map<LabelledSentence, Counted>();
  /** The fingerprints of the sentences behind a restored lexicon, so that adding them again counts nothing twice. */
  private restored = new Set<string>();
  readonly words = new Words();
  /** Entities as they are spelt. */
  readonly phrases = new Phrases(this.sentences, ({ text }) => text);
  /** The same across letter case and inflection. */
  readonly stemmed = new Phrases(this.sentences, ({ stem }) => stem);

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
      const entities = outermost(sentence.entities).sort((a, b) => a.start - b.start);
      this.sentences.set(sentence, { words: this.words.of(sentence.tokens), outermost: entities });
      this.tally(sentence, 1);
    }
  }

  /** Takes the same objects that were added. */
  remove(sentences: Iterable<LabelledSentence>): void {
    for (const sentence of sentences) {
      if (this.sentences.has(sentence)) this.tally(sentence, -1);
      this.sentences.delete(sentence);
    }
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
      sentences: [...new Set([...this.restored, ...[...this.sentences.keys()].map(fingerprintOf)])],
    };
  }

  private tally(sentence: LabelledSentence, change: 1 | -1): void {
    if (this.wasBuiltFrom(sentence)) return;
    this.changes++;
    const counted = this.sentences.get(sentence)!;
    this.phrases.tally(counted, change);
    this.stemmed.tally(counted, change);
    this.words.tally(counted.words, counted.outermost, change);
  }
}
