import { z } from "zod";
import { UserError } from "../base/errors";
import type { LabelledSentence } from "../corpus/document";
import { isWithin, outermost } from "../corpus/nesting";
import type { Span } from "../corpus/span";

const VERSION = 1;

const storedSchema = z.object({
  version: z.literal(VERSION),
  entries: z.array(
    z.object({
      tokens: z.array(z.string()),
      labels: z.array(z.tuple([z.string(), z.number()])),
      occurrences: z.number(),
    }),
  ),
});

export type StoredLexicon = z.infer<typeof storedSchema>;

/** What a corpus's outermost labels say about one string. */
export interface LexiconEntry {
  /** How often it is an outermost entity, by type. */
  readonly labels: ReadonlyMap<string, number>;
  /** How often it occurs other than strictly inside an entity, labelled or not. */
  readonly occurrences: number;
}

export interface LexiconMatch extends Span {
  readonly entry: LexiconEntry;
}

/** A node of a trie over tokens. */
class Phrase implements LexiconEntry {
  readonly labels = new Map<string, number>();
  occurrences = 0;
  /** Whether `occurrences` is being kept. That starts after the phrase is first labelled. */
  counted = false;
  longer: Map<string, Phrase> | undefined;
}

/** The strings that a corpus labels as outermost entities, and how reliably it does so. */
export class Lexicon {
  private readonly root = new Phrase();
  private readonly sentences = new Set<LabelledSentence>();
  private readonly uncounted = new Set<Phrase>();

  static from(sentences: Iterable<LabelledSentence>): Lexicon {
    const lexicon = new Lexicon();
    lexicon.add(sentences);
    return lexicon;
  }

  static fromJSON(json: unknown): Lexicon {
    const stored = storedSchema.safeParse(json);
    if (!stored.success) {
      throw new UserError("The lexicon is damaged or from a newer Nestling.", "Update Nestling, or train again.");
    }
    const lexicon = new Lexicon();
    for (const { tokens, labels, occurrences } of stored.data.entries) {
      const phrase = Object.assign(lexicon.phraseFor(tokens), { occurrences, counted: true });
      for (const [type, count] of labels) phrase.labels.set(type, count);
    }
    return lexicon;
  }

  add(sentences: Iterable<LabelledSentence>): void {
    for (const sentence of sentences) {
      if (this.sentences.has(sentence)) continue;
      this.sentences.add(sentence);
      this.tally(sentence, +1);
    }
  }

  /** Takes the same objects that were added. */
  remove(sentences: Iterable<LabelledSentence>): void {
    for (const sentence of sentences) if (this.sentences.delete(sentence)) this.tally(sentence, -1);
  }

  /** Every span of the tokens that the corpus labels somewhere. */
  matches(tokens: readonly string[]): LexiconMatch[] {
    this.countNewPhrases();
    const matches: LexiconMatch[] = [];
    this.walk(tokens, (entry, start, end) => {
      if (entry.labels.size > 0) matches.push({ start, end, entry });
    });
    return matches;
  }

  toJSON(): StoredLexicon {
    this.countNewPhrases();
    const entries: StoredLexicon["entries"] = [];
    const pending: [string[], Phrase][] = [[[], this.root]];
    for (const [tokens, { labels, occurrences, longer }] of pending) {
      if (labels.size > 0) entries.push({ tokens, labels: [...labels], occurrences });
      for (const [token, phrase] of longer ?? []) pending.push([[...tokens, token], phrase]);
    }
    return { version: VERSION, entries };
  }

  private tally(sentence: LabelledSentence, change: number): void {
    for (const { start, end, type } of outermost(sentence.entities)) {
      const phrase = this.phraseFor(sentence.tokens.slice(start, end));
      const count = (phrase.labels.get(type) ?? 0) + change;
      if (count > 0) phrase.labels.set(type, count);
      else phrase.labels.delete(type);
      if (!phrase.counted) this.uncounted.add(phrase);
    }
    this.countOccurrences(sentence, change, (phrase) => phrase.counted);
  }

  /** A phrase that is labelled for the first time may occur in any earlier sentence. One pass serves them all. */
  private countNewPhrases(): void {
    if (this.uncounted.size === 0) return;
    for (const sentence of this.sentences) this.countOccurrences(sentence, +1, (phrase) => this.uncounted.has(phrase));
    for (const phrase of this.uncounted) phrase.counted = true;
    this.uncounted.clear();
  }

  private countOccurrences(sentence: LabelledSentence, change: number, wanted: (phrase: Phrase) => boolean): void {
    this.walk(sentence.tokens, (phrase, start, end) => {
      if (wanted(phrase) && !isWithin({ start, end }, sentence.entities)) phrase.occurrences += change;
    });
  }

  private walk(tokens: readonly string[], visit: (phrase: Phrase, start: number, end: number) => void): void {
    for (let start = 0; start < tokens.length; start++) {
      let phrase: Phrase | undefined = this.root;
      for (let end = start + 1; phrase && end <= tokens.length; end++) {
        phrase = phrase.longer?.get(tokens[end - 1]!);
        if (phrase) visit(phrase, start, end);
      }
    }
  }

  private phraseFor(tokens: readonly string[]): Phrase {
    let phrase = this.root;
    for (const token of tokens) {
      const longer = (phrase.longer ??= new Map<string, Phrase>());
      phrase = longer.get(token) ?? new Phrase();
      longer.set(token, phrase);
    }
    return phrase;
  }
}
