import { z } from "zod";
import type { LabelledSentence } from "../corpus/document";
import { outermost } from "../corpus/nesting";

const count = z.number();
const placesSchema = z.object({ all: count, inside: count, first: count, before: count, after: count });

/** How often a word occurs at all, inside an outermost entity, as its first word, just before it and just after it. */
export type Places = z.infer<typeof placesSchema>;

/** Pairs rather than an object, because a word may be `__proto__`. */
export const storedWordsSchema = z.array(z.tuple([z.string(), placesSchema]));

const UNSEEN: Places = { all: 0, inside: 0, first: 0, before: 0, after: 0 };

/** Where each word stands to the corpus's outermost entities, which shows where such entities begin and end. */
export class Words {
  private places = new Map<string, Places>();

  get(word: string): Readonly<Places> {
    return this.places.get(word) ?? UNSEEN;
  }

  tally({ tokens, entities }: LabelledSentence, change: 1 | -1): void {
    const note = (word: string | undefined, place: keyof Places): void => {
      if (word === undefined) return;
      if (!this.places.has(word)) this.places.set(word, { ...UNSEEN });
      this.places.get(word)![place] += change;
    };
    for (const word of tokens) note(word, "all");
    for (const { start, end } of outermost(entities)) {
      for (const word of tokens.slice(start, end)) note(word, "inside");
      note(tokens[start], "first");
      note(tokens[start - 1], "before");
      note(tokens[end], "after");
    }
  }

  store(): [string, Places][] {
    return [...this.places];
  }

  restore(stored: readonly [string, Places][]): void {
    this.places = new Map(stored);
  }
}
