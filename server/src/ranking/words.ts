import { z } from "zod";
import type { Span } from "../corpus/span";
import { hash, mix } from "../base/hashing";
import { stem } from "./stem";

const count = z.number();
const placesSchema = z.object({ all: count, inside: count, first: count, before: count, after: count });

/** How often a word occurs at all, inside an outermost entity, as its first word, just before it and just after it. */
export type Places = z.infer<typeof placesSchema>;

/** Pairs rather than an object, because a word may be `__proto__`. */
export const storedWordsSchema = z.array(z.tuple([z.string(), placesSchema]));

/** All that is known of one spelling. */
export class Word implements Places {
  all = 0;
  inside = 0;
  first = 0;
  before = 0;
  after = 0;
  readonly stem: string;
  /** "Xx" for "Oslo", "X-9" for "IL-2". */
  readonly shape: string;
  readonly isCaseless: boolean;
  readonly hashes: Readonly<Record<"text" | "stem" | "shape" | "beginning" | "ending", number>>;

  constructor(readonly text: string) {
    this.stem = stem(text);
    this.shape = text
      .replace(/[\p{Ll}\p{Lo}\p{M}]+/gu, "x")
      .replace(/\p{Lu}+/gu, "X")
      .replace(/\p{N}+/gu, "9")
      .slice(0, 5);
    this.isCaseless = /^\p{Lo}/u.test(text);
    this.hashes = {
      text: hash(text),
      stem: hash(this.stem),
      shape: hash(this.shape),
      beginning: hash(this.stem.slice(0, 4)),
      ending: hash(text.slice(-3).toLowerCase()),
    };
  }
}

/** One hash for a run of words. For their shapes, words of one shape in a row count as two at most. */
export function hashOf(kind: "text" | "stem" | "shape", words: readonly Word[], start = 0, end = words.length): number {
  let [value, last, repeats] = [0, NaN, 0];
  for (let at = start; at < end; at++) {
    const next = words[at]!.hashes[kind];
    repeats = next === last ? repeats + 1 : 0;
    if (kind !== "shape" || repeats < 2) value = mix(value, next);
    last = next;
  }
  return value;
}

/** Where each word stands to the corpus's outermost entities, which shows where such entities begin and end. */
export class Words {
  private readonly byText = new Map<string, Word>();

  of(tokens: readonly string[]): Word[] {
    return tokens.map((text) => {
      let word = this.byText.get(text);
      if (!word) this.byText.set(text, (word = new Word(text)));
      return word;
    });
  }

  tally(words: readonly Word[], outermost: readonly Span[], change: 1 | -1): void {
    for (const word of words) word.all += change;
    for (const { start, end } of outermost) {
      for (let at = start; at < end; at++) words[at]!.inside += change;
      words[start]!.first += change;
      if (start > 0) words[start - 1]!.before += change;
      if (end < words.length) words[end]!.after += change;
    }
  }

  store(): [string, Places][] {
    return [...this.byText.values()]
      .filter(({ all }) => all > 0)
      .map(({ text, all, inside, first, before, after }) => [text, { all, inside, first, before, after }]);
  }

  restore(stored: readonly [string, Places][]): void {
    for (const [text, places] of stored) Object.assign(this.of([text])[0]!, places);
  }
}
