import type { Span } from "../corpus/span";
import type { Lexicon } from "./lexicon";
import type { Names, Tally } from "./names";
import type { OuterText } from "./outerText";
import type { PhraseMatch } from "./phrases";
import { hashOf, type Word } from "./words";

/** A tally without the outer entity's own part in it. */
export class Others {
  readonly all: number;

  constructor(
    private readonly tally: Readonly<Tally>,
    private readonly own = 0,
    private readonly ownType?: number,
  ) {
    this.all = Math.max(0, tally.all - own);
  }

  of(type: number): number {
    const { types } = this.tally;
    return Math.max(0, (type < types.length ? types[type]! : 0) - (type === this.ownType ? this.own : 0));
  }

  /** The share of those that point to any type, shrunk towards 0 where they are few. */
  get typed(): number {
    return Math.max(0, this.tally.typed - (this.ownType === undefined ? 0 : this.own)) / (this.all + 2);
  }
}

/** The names that begin as a span does, and those that share all the words before it, or the last of them. */
export type LeftEdge = Readonly<Record<"first" | "opening" | "before", Others>>;
/** The same at its end. `word` has those with its last word anywhere. */
export type RightEdge = Readonly<Record<"last" | "ending" | "word" | "closing" | "after", Others>>;

/** What the lexicon knows of one outer entity's words. */
export class OuterContext {
  readonly words: readonly Word[];
  readonly spelt: readonly PhraseMatch[];
  readonly stemmed: readonly PhraseMatch[];
  /** How many of its mentions the lexicon has counted. */
  readonly mentions: number;
  /** 1 if the lexicon has counted this very name, which says nothing about its own parts. */
  readonly own: number;
  /** By the word that a span begins or ends with. */
  readonly leftEdges: readonly LeftEdge[];
  readonly rightEdges: readonly RightEdge[];

  constructor(
    readonly outer: OuterText,
    readonly lexicon: Lexicon,
    readonly names: Names,
  ) {
    const words = (this.words = lexicon.words.of(outer.words));
    const isPart = ({ start, end }: Span): boolean => end - start < words.length;
    this.spelt = lexicon.phrases.matches(words).filter(isPart);
    this.stemmed = lexicon.stemmed.matches(words).filter(isPart);
    this.mentions = lexicon.phrases.usageOf(words)?.labels.get(outer.type) ?? 0;
    const own = (this.own = Math.min(1, this.mentions));
    const outerType = names.indexOf(outer.type);
    const typeOf = (start: number, end: number): number | undefined => {
      const type = names.typeOf(words, start, end);
      return type === undefined ? undefined : names.indexOf(type);
    };
    this.leftEdges = words.map(({ hashes }, start) => {
      const onRight = typeOf(start, words.length);
      return {
        first: new Others(names.under("first", hashes.stem), start === 0 ? own : 0, outerType),
        opening: new Others(names.under("opening", hashOf("stem", words, 0, start)), own, onRight),
        before: new Others(names.under("before", start > 0 ? words[start - 1]!.hashes.stem : 0), own, onRight),
      };
    });
    this.rightEdges = words.map(({ hashes }, last) => {
      const [end, onLeft] = [last + 1, typeOf(0, last + 1)];
      const ownEnd = end === words.length ? own : 0;
      return {
        last: new Others(names.under("last", hashes.stem), ownEnd, outerType),
        ending: new Others(names.under("ending", hashes.ending), ownEnd, outerType),
        word: new Others(names.under("word", hashes.stem), own, outerType),
        closing: new Others(names.under("closing", hashOf("stem", words, end)), own, onLeft),
        after: new Others(names.under("after", end < words.length ? words[end]!.hashes.stem : 0), own, onLeft),
      };
    });
  }
}
