/** The numbers that the prior weighs. None names a word, a type or a language, and all come from flat labels. */
import { crosses, isStrictlyInside, sameSpan, type Span } from "../corpus/span";
import type { Lexicon } from "./lexicon";
import { endingOf, joinShapes, type Names, type Tally } from "./names";
import type { OuterText } from "./outerText";
import type { PhraseMatch, Usage } from "./phrases";

const [TYPICAL_LABELS, MOST_LABELS] = [20_000, 100];
const FUNCTION_WORD_SHARE = 0.8;
const TITLE_VERSATILITY = 0.015;

/** What the lexicon knows of one outer entity's words. */
export class OuterContext {
  readonly stems: readonly string[];
  readonly shapes: readonly string[];
  readonly spelt: readonly PhraseMatch[];
  readonly stemmed: readonly PhraseMatch[];
  /** 1 if the lexicon has counted this very name, which says nothing about its own parts. */
  readonly own: number;

  constructor(
    readonly outer: OuterText,
    readonly lexicon: Lexicon,
    readonly names: Names,
  ) {
    const { words, type } = outer;
    const isPart = ({ start, end }: Span): boolean => end - start < words.length;
    this.stems = words.map((word) => lexicon.stemOf(word));
    this.shapes = words.map((word) => names.shapeOf(word));
    this.spelt = lexicon.phrases.matches(words).filter(isPart);
    this.stemmed = lexicon.stemmed.matches(words).filter(isPart);
    this.own = Number(lexicon.phrases.usageOf(words)?.labels.has(type) ?? false);
  }
}

/** A tally without the outer entity's own part in it. */
class Others {
  readonly all: number;

  constructor(
    private readonly tally: Readonly<Tally>,
    private readonly own: number,
    private readonly ownType: number | undefined,
  ) {
    this.all = Math.max(0, tally.all - own);
  }

  of(type: number): number {
    return Math.max(0, (this.tally.types[type] ?? 0) - (type === this.ownType ? this.own : 0));
  }

  /** The share of those that point to any type, shrunk towards 0 where they are few. */
  get typed(): number {
    return Math.max(0, this.tally.typed - (this.ownType === undefined ? 0 : this.own)) / (this.all + 2);
  }
}

/** One span inside an outer entity. */
export class SpanContext {
  readonly spelt: Usage | undefined;
  readonly stemmed: Usage | undefined;
  readonly isPrefix: boolean;
  readonly isSuffix: boolean;
  /** The names that share a mark with it, and those that share the words on its left and on its right. */
  private readonly alike: Record<"first" | "last" | "ending" | "shape" | "width" | "word", Others>;
  private readonly framed: Record<"opening" | "closing" | "before" | "after", Others>;

  constructor(
    private readonly context: OuterContext,
    private readonly span: Span,
  ) {
    const { outer, stems, shapes, names, own } = context;
    const { start, end } = span;
    this.spelt = context.spelt.find((match) => sameSpan(match, span))?.usage;
    this.stemmed = context.stemmed.find((match) => sameSpan(match, span))?.usage;
    this.isPrefix = start === 0;
    this.isSuffix = end === stems.length;
    const outerType = names.indexOf(outer.type);
    const [ownStart, ownEnd] = [this.isPrefix ? own : 0, this.isSuffix ? own : 0];
    this.alike = {
      first: new Others(names.under("first", stems[start]!), ownStart, outerType),
      last: new Others(names.under("last", stems[end - 1]!), ownEnd, outerType),
      ending: new Others(names.under("ending", endingOf(outer.words[end - 1]!)), ownEnd, outerType),
      shape: new Others(names.under("shape", joinShapes(shapes.slice(start, end))), 0, undefined),
      width: new Others(names.under("width", String(end - start)), 0, undefined),
      word: new Others(names.under("word", stems[end - 1]!), own, outerType),
    };
    const [onRight, onLeft] = [outer.words.slice(start), outer.words.slice(0, end)].map((rest) => {
      const type = names.typeOf(rest);
      return type === undefined ? undefined : names.indexOf(type);
    });
    this.framed = {
      opening: new Others(names.under("opening", stems.slice(0, start).join(" ")), own, onRight),
      before: new Others(names.under("before", stems[start - 1] ?? ""), own, onRight),
      closing: new Others(names.under("closing", stems.slice(end).join(" ")), own, onLeft),
      after: new Others(names.under("after", stems[end] ?? ""), own, onLeft),
    };
  }

  /** The two types that suit the span's words best. */
  likeliestTypes(): string[] {
    const { types } = this.context.names;
    const affinities = types.map((_, index) => this.affinity(index));
    const first = affinities.indexOf(Math.max(...affinities));
    affinities[first] = -1;
    return [types[first], types[affinities.indexOf(Math.max(...affinities))]].filter((type) => type !== undefined);
  }

  private affinity(type: number): number {
    const { last, first, ending, word, shape } = this.alike;
    const { before, after } = this.framed;
    const share = (others: Others): number => this.typeShare(others, type);
    const framing = before.of(type) / (before.all + 2) + after.of(type) / (after.all + 2);
    return 2 * share(last) + share(first) + share(ending) + share(word) + share(shape) + framing;
  }

  /** Whether it is an entity at all. */
  spanSignals(): Record<keyof typeof spanSignalNames, number> {
    const { outer, lexicon, names, stems, shapes, stemmed, own } = this.context;
    const { span, isPrefix, isSuffix, alike, framed } = this;
    const { start, end } = span;
    const { words } = outer;
    const [first, last] = [lexicon.words.get(words[start]!), lexicon.words.get(words[end - 1]!)];
    const previous = isPrefix ? undefined : lexicon.words.get(words[start - 1]!);
    const next = isSuffix ? undefined : lexicon.words.get(words[end]!);
    const hasCapital = (index: number): boolean => shapes[index]?.[0] === "X";
    const isMark = (index: number): boolean => index in shapes && !/[Xx9]/.test(shapes[index]!);
    const mostShared = (relates: (match: Span) => boolean): number =>
      Math.max(0, ...stemmed.filter(relates).map(({ usage }) => shareOf(usage)));
    const text = stems.slice(start, end).join(" ");
    const firstInNames = Math.max(0, names.under("word", stems[start]!).all - own);
    return {
      prefix: Number(isPrefix),
      suffix: Number(isSuffix),
      oneWord: Number(end - start === 1),
      width: Math.log(end - start),
      outerWidth: Math.log(words.length - 1),
      usualWidth: Math.log((alike.width.all + 1) / (names.total.all + 2)) / 2,
      usualShape: Math.log((alike.shape.all + 0.5) / (alike.width.all + 1)) / 2,
      firstWord: Math.log((first.first + 0.5) / (first.inside + 1)),
      opensNames: Math.log((alike.first.all + 0.5) / (firstInNames + 1.5)),
      closesNames: Math.log((alike.last.all + 0.5) / (alike.word.all + 1.5)),
      closesManyNames: Math.log1p(alike.last.all) / 2,
      firstIsCommon: outsideShare(first),
      lastIsCommon: outsideShare(last),
      previousIsCommon: previous ? outsideShare(previous) : 0,
      nextIsCommon: next ? outsideShare(next) : 0,
      wordBefore: previous ? Math.sqrt(previous.before / (previous.all + 1)) : 0,
      wordAfter: next ? Math.sqrt(next.after / (next.all + 1)) : 0,
      namesFollow: Math.sqrt(framed.before.typed),
      namesPrecede: Math.sqrt(framed.after.typed),
      openingRecurs: Math.log1p(framed.opening.all) / 2,
      closingRecurs: Math.log1p(framed.closing.all) / 2,
      recursAsPart:
        Math.log1p(Math.max(0, names.under("opening", text).all + names.under("closing", text).all - own)) / 2,
      capital: Number(shapes.slice(start, end).some((shape) => shape[0] === "X")),
      capitalFirst: Number(hasCapital(start)),
      capitalLast: Number(hasCapital(end - 1)),
      cutsCapitals: Number(hasCapital(start) && hasCapital(start - 1)) + Number(hasCapital(end - 1) && hasCapital(end)),
      capitalsBeside: Number(hasCapital(start - 1)) + Number(hasCapital(end)),
      number: Number(words.slice(start, end).every((word) => /^[\d.,]+$/.test(word))),
      markAtEdge: Number(isMark(start) || isMark(end - 1)),
      markBeside: Number(isMark(start - 1)) + Number(isMark(end)),
      anyShare: this.stemmed ? shareOf(this.stemmed) : 0,
      shareOfLonger: mostShared((match) => isStrictlyInside(span, match)),
      shareOfCrossing: mostShared((match) => crosses(span, match)),
      shareOfShorter: mostShared((match) => isStrictlyInside(match, span)),
      shareOfRest: mostShared((match) => match.end === start || match.start === end),
    };
  }

  /** Whether it has this type. Without one, the signals of a type that nothing speaks for. */
  typeSignals(type: string | undefined): Record<keyof typeof typeSignalNames, number> {
    const { outer, lexicon, shapes } = this.context;
    const { alike, framed, isPrefix, isSuffix } = this;
    const { start, end } = this.span;
    const labelled = this.stemmed?.labels.get(type!) ?? 0;
    const hasOuterType = type === outer.type;
    const isSetApart = !isPrefix && outsideShare(lexicon.words.get(outer.words[start - 1]!)) > FUNCTION_WORD_SHARE;
    const isName = (shape: string): boolean => shape[0] === "X";
    const opensName = isPrefix && end === 1 && shapes.slice(0, 2).every(isName);
    const index = this.context.names.indexOf(type);
    const suits = (others: Others): number => Math.log(this.typeShare(others, index) + 0.01) / 2;
    return {
      share: Math.max(shareOf(this.spelt, type ?? ""), shareOf(this.stemmed, type ?? "")),
      cautiousShare: labelled / ((this.stemmed?.occurrences ?? 0) + 1),
      frequency: Math.log1p(Math.min((labelled * TYPICAL_LABELS) / Math.max(lexicon.stemmed.total, 1), MOST_LABELS)),
      spelt: Number(this.spelt?.labels.has(type!) ?? false),
      sameType: Number(hasOuterType && !isSetApart),
      sameTypeApart: Number(hasOuterType && isSetApart),
      sameTypeSuffix: Number(hasOuterType && isSuffix),
      sameTypePrefix: Number(hasOuterType && isPrefix),
      surname: Number(hasOuterType && isSuffix && shapes.every(isName)),
      title: Number(hasOuterType && opensName && lexicon.phrases.versatilityOf(outer.words[0]!) > TITLE_VERSATILITY),
      lastSuits: suits(alike.last),
      firstSuits: suits(alike.first),
      endingSuits: suits(alike.ending),
      wordSuits: suits(alike.word),
      shapeSuits: suits(alike.shape),
      followsFrame: Math.sqrt(framed.before.of(index) / (framed.before.all + 2)),
      precedesFrame: Math.sqrt(framed.after.of(index) / (framed.after.all + 2)),
      fillsFrame: Math.sqrt(
        Math.max(...[framed.opening, framed.closing].map((others) => others.of(index) / (others.all + 2))),
      ),
    };
  }

  /** Among these names, drawn towards the type's share of all names where they are few. */
  private typeShare(others: Others, type: number): number {
    const { total } = this.context.names;
    return (others.of(type) + (total.types[type] ?? 0) / (total.all + 1)) / (others.all + 1);
  }
}

/** Each with what it measures. A name is a distinct text that is labelled on its own somewhere. */
export const spanSignalNames = {
  prefix: "it begins where the outer entity begins",
  suffix: "it ends where the outer entity ends",
  oneWord: "it is one token",
  width: "its number of tokens",
  outerWidth: "that of the outer entity",
  usualWidth: "how many names are as long",
  usualShape: "how many have its pattern of capitals and digits",
  firstWord: "how often a label that has its first word begins with it",
  opensNames: "the same over distinct names",
  closesNames: "how often a name that has its last word ends with it",
  closesManyNames: "how many names end with it",
  firstIsCommon: "how often its first word stands outside all labels",
  lastIsCommon: "the same for its last word",
  previousIsCommon: "for the word before it",
  nextIsCommon: "and for the word after it",
  wordBefore: "how often a label follows the word before it",
  wordAfter: "how often a label precedes the word after it",
  namesFollow: "how often, within names, a name follows the word before it",
  namesPrecede: "or precedes the word after it",
  openingRecurs: "how many names begin with all the words before it",
  closingRecurs: "how many end with all the words after it",
  recursAsPart: "how many begin or end with the span itself",
  capital: "one of its words has a capital",
  capitalFirst: "its first word has a capital",
  capitalLast: "its last word has one",
  cutsCapitals: "it cuts a run of capitalised words",
  capitalsBeside: "the words beside it have capitals",
  number: "it is a bare number",
  markAtEdge: "it begins or ends with punctuation",
  markBeside: "punctuation stands beside it",
  anyShare: "how often its text is labelled where it stands alone",
  shareOfLonger: "the same for a longer span around it",
  shareOfCrossing: "for one that crosses it",
  shareOfShorter: "for one inside it",
  shareOfRest: "and for one right beside it",
};

export const typeSignalNames = {
  share: "how often its text has this type where it stands alone",
  cautiousShare: "the same, shrunk towards 0 for a rare text",
  frequency: "how many such labels there are",
  spelt: "one of them is spelt just so",
  sameType: "it has the outer type, and is often the same mention cut short",
  sameTypeApart: 'it has the outer type, but a word like "of" sets it apart',
  sameTypeSuffix: 'it has the outer type and ends it: "cells" in "T cells"',
  sameTypePrefix: "or begins it",
  surname: 'it ends it, and every word has a capital: "Smith" in "John Smith"',
  title: 'it opens a great many names of its type: "Mr." in "Mr. Darcy"',
  lastSuits: "the share of this type among names that end in its last word",
  firstSuits: "that begin with its first word",
  endingSuits: "that end in its last three letters",
  wordSuits: "that have its last word anywhere",
  shapeSuits: "and that have its shape",
  followsFrame: "how often, within names, this type follows the word before it",
  precedesFrame: "or precedes the word after it",
  fillsFrame: "or takes its place beside all the same words",
};

/** The share of a text's stand-alone occurrences that have this type, or any. */
function shareOf(usage: Usage | undefined, type?: string): number {
  let labelled = 0;
  for (const [each, count] of usage?.labels ?? []) if (type === undefined || each === type) labelled += count;
  return Math.min(1, labelled / Math.max(usage?.occurrences ?? 0, 1));
}

function outsideShare({ all, inside }: { all: number; inside: number }): number {
  return (all - inside) / (all + 1);
}
