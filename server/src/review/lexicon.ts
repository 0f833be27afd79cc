import { z } from "zod";
import { groupBy } from "../base/collections";
import { UserError } from "../base/errors";
import type { LabelledSentence } from "../corpus/document";
import { outermost } from "../corpus/nesting";
import { entityKey } from "../corpus/span";
import { Phrases, storedUsageSchema, Tally, type Usage } from "./phrases";
import { contentOf } from "./sentenceKeys";
import { stem } from "./stem";

const VERSION = 1;

const usages = z.array(storedUsageSchema);
const storedSchema = z.object({
  version: z.literal(VERSION),
  phrases: usages,
  stemmed: usages,
  words: usages,
  sentences: z.array(z.string()),
});

export type StoredLexicon = z.infer<typeof storedSchema>;

const UNSEEN: Usage = new Tally();

/** What a corpus labels as outermost entities, and how reliably it does so. */
export class Lexicon {
  /** How many sentences have been counted or uncounted so far. */
  changes = 0;
  private readonly sentences = new Set<LabelledSentence>();
  /** The fingerprints of the sentences behind a restored lexicon, so that adding them again counts nothing twice. */
  private restored = new Set<string>();
  private readonly words = new Map<string, Tally>();
  private readonly stems = new Map<string, string>();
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
    if (!data) throw new UserError("The lexicon is damaged or from a newer Nestling.", "Update it, or train again.");
    const lexicon = new Lexicon();
    lexicon.phrases.restore(data.phrases);
    lexicon.stemmed.restore(data.stemmed);
    for (const usage of data.words) lexicon.tallyFor(usage[0].join("")).restore(usage);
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

  /** `remove` and `add`, at no cost for the sentences whose words and outermost labels stay as they were. */
  replace(removed: readonly LabelledSentence[], added: readonly LabelledSentence[]): void {
    const keyOf = (sentence: LabelledSentence): string =>
      `${contentOf(sentence)} ${outermost(sentence.entities).map(entityKey).join()}`;
    const leaving = groupBy(removed, keyOf);
    for (const sentence of added) {
      const twin = leaving.size > 0 ? leaving.get(keyOf(sentence))?.pop() : undefined;
      if (twin && this.sentences.delete(twin)) this.sentences.add(sentence);
      else this.add([sentence]);
    }
    this.remove([...leaving.values()].flat());
  }

  /** How often a word occurs at all, and how often as part of an entity of each type. */
  word(token: string): Usage {
    return this.words.get(token) ?? UNSEEN;
  }

  toJSON(): StoredLexicon {
    return {
      version: VERSION,
      phrases: this.phrases.store(),
      stemmed: this.stemmed.store(),
      words: [...this.words].map(([word, { labels, occurrences }]) => [[word], [...labels], occurrences]),
      sentences: [...new Set([...this.restored, ...[...this.sentences].map(contentOf)])],
    };
  }

  private tally(sentence: LabelledSentence, change: 1 | -1): void {
    if (this.restored.size > 0 && this.restored.has(contentOf(sentence))) return;
    this.changes++;
    this.phrases.tally(sentence, change);
    this.stemmed.tally(sentence, change);
    for (const token of sentence.tokens) this.tallyFor(token).occurrences += change;
    for (const { start, end, type } of outermost(sentence.entities)) {
      for (const token of sentence.tokens.slice(start, end)) this.tallyFor(token).label(type, change);
    }
  }

  private tallyFor(word: string): Tally {
    let tally = this.words.get(word);
    if (!tally) this.words.set(word, (tally = new Tally()));
    return tally;
  }

  private stemOf(token: string): string {
    let key = this.stems.get(token);
    if (key === undefined) this.stems.set(token, (key = stem(token)));
    return key;
  }
}
