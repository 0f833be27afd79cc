import { z } from "zod";
import type { LabelledSentence } from "../corpus/document";
import { outermost } from "../corpus/nesting";
import type { Span } from "../corpus/span";
import { SpanIndex } from "./spanIndex";

/** What a corpus's outermost labels say about a phrase. */
export interface Usage {
  /** How often it is labelled, by type. */
  readonly labels: ReadonlyMap<string, number>;
  /** How often it could have been. */
  readonly occurrences: number;
}

export interface PhraseMatch extends Span {
  readonly usage: Usage;
}

/** Pairs rather than objects, because a token or a type may be called `__proto__`. */
export const storedUsageSchema = z.tuple([z.array(z.string()), z.array(z.tuple([z.string(), z.number()])), z.number()]);

/** Tokens, labels by type, occurrences. */
export type StoredUsage = z.infer<typeof storedUsageSchema>;

/** Keeps a few phrases from looking like a pattern. */
const SMALL_CORPUS_WORDS = 500;

/** Shared, since half of a trie's nodes are only the start of a longer phrase. */
const NO_LABELS = new Map<string, number>();

/** A node of a trie over tokens. */
class Phrase implements Usage {
  labels = NO_LABELS;
  occurrences = 0;
  /** Whether `occurrences` is being kept. That starts after the phrase is first labelled. */
  counted = false;
  longer: Map<string, Phrase> | undefined;

  label(type: string, change: number): void {
    if (this.labels === NO_LABELS) this.labels = new Map();
    const count = (this.labels.get(type) ?? 0) + change;
    if (count > 0) this.labels.set(type, count);
    else this.labels.delete(type);
  }

  restore([, labels, occurrences]: StoredUsage): void {
    for (const [type, count] of labels) this.label(type, count);
    this.occurrences += occurrences;
    this.counted = true;
  }
}

/** The phrases that are outermost entities somewhere. Their occurrences strictly inside an entity do not count. */
export class Phrases {
  /** The number of labels in all. */
  total = 0;
  private readonly root = new Phrase();
  /** With the key of each one's first token. */
  private readonly uncounted = new Map<Phrase, string>();

  /**
   * @param sentences All that have been tallied. The owner keeps it up to date.
   * @param keyOf Tokens with the same key count as the same.
   */
  constructor(
    private readonly sentences: Iterable<LabelledSentence>,
    private readonly keyOf: (token: string) => string = (token) => token,
  ) {}

  tally(sentence: LabelledSentence, change: 1 | -1): void {
    for (const { start, end, type } of outermost(sentence.entities)) {
      const keys = sentence.tokens.slice(start, end).map(this.keyOf);
      const phrase = this.phraseFor(keys);
      phrase.label(type, change);
      this.total += change;
      if (!phrase.counted) this.uncounted.set(phrase, keys[0]!);
    }
    this.countOccurrences(sentence, change, (phrase) => phrase.counted);
  }

  matches(tokens: readonly string[]): PhraseMatch[] {
    this.countNewPhrases();
    const matches: PhraseMatch[] = [];
    this.walk(tokens, (usage, start, end) => {
      if (usage.labels.size > 0) matches.push({ start, end, usage });
    });
    return matches;
  }

  /** Undefined for a phrase that is never labelled. */
  usageOf(tokens: readonly string[]): Usage | undefined {
    let phrase: Phrase | undefined = this.root;
    for (const token of tokens) phrase = phrase?.longer?.get(this.keyOf(token));
    return phrase?.labels.size ? phrase : undefined;
  }

  /** The number of different words that follow this one at the start of a phrase, for each word that starts any. */
  versatilityOf(word: string): number {
    const firstWords = this.root.longer;
    return (firstWords?.get(this.keyOf(word))?.longer?.size ?? 0) / ((firstWords?.size ?? 0) + SMALL_CORPUS_WORDS);
  }

  store(): StoredUsage[] {
    this.countNewPhrases();
    const stored: StoredUsage[] = [];
    const pending: [string[], Phrase][] = [[[], this.root]];
    for (const [keys, { labels, occurrences, longer }] of pending) {
      if (labels.size > 0) stored.push([keys, [...labels], occurrences]);
      for (const [key, phrase] of longer ?? []) pending.push([[...keys, key], phrase]);
    }
    return stored;
  }

  restore(stored: readonly StoredUsage[]): void {
    for (const usage of stored) {
      const [keys, labels] = usage;
      this.phraseFor(keys).restore(usage);
      for (const [, count] of labels) this.total += count;
    }
  }

  /** A phrase that is labelled for the first time may occur in any earlier sentence. One pass serves them all. */
  private countNewPhrases(): void {
    if (this.uncounted.size === 0) return;
    const firstKeys = new Set(this.uncounted.values());
    const mayStartOne = (token: string): boolean => firstKeys.has(this.keyOf(token));
    for (const sentence of this.sentences) {
      if (sentence.tokens.some(mayStartOne)) this.countOccurrences(sentence, 1, (phrase) => this.uncounted.has(phrase));
    }
    for (const phrase of this.uncounted.keys()) phrase.counted = true;
    this.uncounted.clear();
  }

  private countOccurrences(sentence: LabelledSentence, change: number, wanted: (phrase: Phrase) => boolean): void {
    let entities: SpanIndex<Span> | undefined;
    this.walk(sentence.tokens, (phrase, start, end) => {
      if (!wanted(phrase)) return;
      entities ??= new SpanIndex(sentence.entities);
      if (!entities.parentOf({ start, end })) phrase.occurrences += change;
    });
  }

  private walk(tokens: readonly string[], visit: (phrase: Phrase, start: number, end: number) => void): void {
    const keys = tokens.map(this.keyOf);
    for (let start = 0; start < keys.length; start++) {
      let phrase: Phrase | undefined = this.root;
      for (let end = start + 1; phrase && end <= keys.length; end++) {
        phrase = phrase.longer?.get(keys[end - 1]!);
        if (phrase) visit(phrase, start, end);
      }
    }
  }

  private phraseFor(keys: readonly string[]): Phrase {
    let phrase = this.root;
    for (const key of keys) {
      const longer = (phrase.longer ??= new Map<string, Phrase>());
      phrase = longer.get(key) ?? new Phrase();
      longer.set(key, phrase);
    }
    return phrase;
  }
}
