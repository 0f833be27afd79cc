import { z } from "zod";
import type { Entity, Span } from "../corpus/span";
import type { Word } from "./words";

/** A sentence as the lexicon counts it. */
export interface Counted {
  readonly words: readonly Word[];
  /** By their starts. */
  readonly outermost: readonly Entity[];
}

/** What a corpus's outermost labels say about a phrase. */
export interface Usage {
  /** How often it is labelled, by type. */
  readonly labels: ReadonlyMap<string, number>;
  /** With any type. */
  readonly labelled: number;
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
  labelled = 0;
  occurrences = 0;
  /** Whether `occurrences` is being kept. That starts after the phrase is first labelled. */
  counted = false;
  longer: Map<string, Phrase> | undefined;

  followedBy(key: string): Phrase {
    let phrase = this.longer?.get(key);
    if (!phrase) (this.longer ??= new Map()).set(key, (phrase = new Phrase()));
    return phrase;
  }

  label(type: string, change: number): void {
    if (this.labels === NO_LABELS) this.labels = new Map();
    const count = (this.labels.get(type) ?? 0) + change;
    this.labelled += change;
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
  private readonly uncounted = new Set<Phrase>();
  private hasCounted = false;

  /**
   * @param sentences All that have been tallied. The owner keeps it up to date.
   * @param keyOf Words with the same key count as the same.
   */
  constructor(
    private readonly sentences: ReadonlyMap<unknown, Counted>,
    private readonly keyOf: (word: Word) => string,
  ) {}

  tally(sentence: Counted, change: 1 | -1): void {
    for (const { start, end, type } of sentence.outermost) {
      let phrase = this.root;
      for (let at = start; at < end; at++) phrase = phrase.followedBy(this.keyOf(sentence.words[at]!));
      phrase.label(type, change);
      this.total += change;
      if (!phrase.counted) this.uncounted.add(phrase);
    }
    if (this.hasCounted) this.countOccurrences(sentence, change, true);
  }

  matches(words: readonly Word[]): PhraseMatch[] {
    this.countNewPhrases();
    const matches: PhraseMatch[] = [];
    for (let start = 0; start < words.length; start++) {
      let usage: Phrase | undefined = this.root;
      for (let end = start + 1; usage && end <= words.length; end++) {
        usage = usage.longer?.get(this.keyOf(words[end - 1]!));
        if (usage?.labels.size) matches.push({ start, end, usage });
      }
    }
    return matches;
  }

  /** Undefined for a phrase that is never labelled. */
  usageOf(words: readonly Word[], start = 0, end = words.length): Usage | undefined {
    let phrase: Phrase | undefined = this.root;
    for (let at = start; phrase && at < end; at++) phrase = phrase.longer?.get(this.keyOf(words[at]!));
    return phrase?.labels.size ? phrase : undefined;
  }

  /** The number of different words that follow this one at the start of a phrase, for each word that starts any. */
  versatilityOf(word: Word): number {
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
      keys.reduce((phrase, key) => phrase.followedBy(key), this.root).restore(usage);
      this.hasCounted = true;
      for (const [, count] of labels) this.total += count;
    }
  }

  /** A phrase that is labelled for the first time may occur in any earlier sentence. One pass serves them all. */
  private countNewPhrases(): void {
    if (this.uncounted.size === 0) return;
    for (const sentence of this.sentences.values()) this.countOccurrences(sentence, 1, false);
    for (const phrase of this.uncounted) phrase.counted = true;
    this.uncounted.clear();
    this.hasCounted = true;
  }

  private countOccurrences({ words, outermost }: Counted, change: number, ofCounted: boolean): void {
    // A span that begins here and ends by `reach` lies strictly inside an entity.
    for (let start = 0, next = 0, reach = 0; start < words.length; start++) {
      let ownEnd = 0;
      while (outermost[next]?.start === start) ownEnd = Math.max(ownEnd, outermost[next++]!.end);
      reach = Math.max(reach, ownEnd - 1);
      let phrase: Phrase | undefined = this.root;
      for (let end = start + 1; phrase && end <= words.length; end++) {
        phrase = phrase.longer?.get(this.keyOf(words[end - 1]!));
        if (!phrase || end <= reach) continue;
        if (ofCounted ? phrase.counted : !phrase.counted && this.uncounted.has(phrase)) phrase.occurrences += change;
      }
      reach = Math.max(reach, ownEnd);
    }
  }
}
