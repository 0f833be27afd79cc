/** The numbers that the prior weighs. None names a word, a type or a language, and all come from flat labels. */
import { crosses, isStrictlyInside, sameSpan, type Span } from "../corpus/span";
import { Others, type LeftEdge, type OuterContext, type RightEdge } from "./outerContext";
import type { Usage } from "./phrases";
import { hashOf, type Word } from "./words";

const [TYPICAL_LABELS, MOST_LABELS] = [20_000, 100];
const FUNCTION_WORD_SHARE = 0.8;
const TITLE_VERSATILITY = 0.015;

/** One span inside an outer entity. */
export class SpanContext {
  readonly spelt: Usage | undefined;
  readonly stemmed: Usage | undefined;
  readonly isPrefix: boolean;
  readonly isSuffix: boolean;
  private readonly left: LeftEdge;
  private readonly right: RightEdge;
  /** The names of its shape, and those of its width. */
  private readonly ofShape: Others;
  private readonly ofWidth: number;

  constructor(
    private readonly context: OuterContext,
    private readonly span: Span,
  ) {
    const { words, names } = context;
    const { start, end } = span;
    this.spelt = context.spelt.find((match) => sameSpan(match, span))?.usage;
    this.stemmed = context.stemmed.find((match) => sameSpan(match, span))?.usage;
    this.isPrefix = start === 0;
    this.isSuffix = end === words.length;
    this.left = context.leftEdges[start]!;
    this.right = context.rightEdges[end - 1]!;
    this.ofShape = new Others(names.under("shape", hashOf("shape", words, start, end)));
    this.ofWidth = names.under("width", end - start).all;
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
    const { first, before } = this.left;
    const { last, ending, word, after } = this.right;
    const share = (others: Others): number => this.typeShare(others, type);
    const framing = before.of(type) / (before.all + 2) + after.of(type) / (after.all + 2);
    return 2 * share(last) + share(first) + share(ending) + share(word) + share(this.ofShape) + framing;
  }

  /** Whether it is an entity at all. */
  spanSignals(): Record<keyof typeof spanSignalNames, number> {
    const { words, names, stemmed, own } = this.context;
    const { span, isPrefix, isSuffix, left, right } = this;
    const { start, end } = span;
    const inner = words.slice(start, end);
    const [first, last] = [words[start]!, words[end - 1]!];
    const previous = isPrefix ? undefined : words[start - 1];
    const next = isSuffix ? undefined : words[end];
    const mostShared = (relates: (match: Span) => boolean): number =>
      stemmed.reduce((most, match) => (relates(match) ? Math.max(most, shareOf(match.usage)) : most), 0);
    const text = hashOf("stem", inner);
    const firstInNames = Math.max(0, names.under("word", first.hashes.stem).all - own);
    return {
      prefix: Number(isPrefix),
      suffix: Number(isSuffix),
      oneWord: Number(end - start === 1),
      width: Math.log(end - start),
      outerWidth: Math.log(words.length - 1),
      outerMentions: Math.log(Math.max(1, this.context.mentions)),
      usualWidth: Math.log((this.ofWidth + 1) / (names.total.all + 2)) / 2,
      usualShape: Math.log((this.ofShape.all + 0.5) / (this.ofWidth + 1)) / 2,
      firstWord: Math.log((first.first + 0.5) / (first.inside + 1)),
      opensNames: Math.log((left.first.all + 0.5) / (firstInNames + 1.5)),
      closesNames: Math.log((right.last.all + 0.5) / (right.word.all + 1.5)),
      closesManyNames: Math.log1p(right.last.all) / 2,
      firstIsCommon: outsideShare(first),
      lastIsCommon: outsideShare(last),
      previousIsCommon: previous ? outsideShare(previous) : 0,
      nextIsCommon: next ? outsideShare(next) : 0,
      wordBefore: previous ? Math.sqrt(previous.before / (previous.all + 1)) : 0,
      wordAfter: next ? Math.sqrt(next.after / (next.all + 1)) : 0,
      namesFollow: Math.sqrt(left.before.typed),
      namesPrecede: Math.sqrt(right.after.typed),
      openingRecurs: Math.log1p(left.opening.all) / 2,
      closingRecurs: Math.log1p(right.closing.all) / 2,
      recursAsPart:
        Math.log1p(Math.max(0, names.under("opening", text).all + names.under("closing", text).all - own)) / 2,
      capital: Number(inner.some((word) => hasCapital(word) || word.isCaseless)),
      capitalFirst: Number(hasCapital(first)),
      capitalLast: Number(hasCapital(last)),
      cutsCapitals: Number(hasCapital(first) && hasCapital(previous)) + Number(hasCapital(last) && hasCapital(next)),
      capitalsBeside: Number(hasCapital(previous)) + Number(hasCapital(next)),
      number: Number(inner.every(({ text }) => /^[\d.,]+$/.test(text))),
      markAtEdge: Number(isMark(first) || isMark(last)),
      markBeside: Number(isMark(previous)) + Number(isMark(next)),
      anyShare: shareOf(this.stemmed),
      shareOfLonger: mostShared((match) => isStrictlyInside(span, match)),
      shareOfCrossing: mostShared((match) => crosses(span, match)),
      shareOfShorter: mostShared((match) => isStrictlyInside(match, span)),
      shareOfRest: mostShared((match) => match.end === start || match.start === end),
    };
  }

  /** Whether it has this type. Without one, the signals of a type that nothing speaks for. */
  typeSignals(type: string | undefined): Record<keyof typeof typeSignalNames, number> {
    const { outer, lexicon, words } = this.context;
    const { left, right, isPrefix, isSuffix } = this;
    const { start, end } = this.span;
    const labelled = this.stemmed?.labels.get(type!) ?? 0;
    const hasOuterType = type === outer.type;
    const isSetApart = !isPrefix && outsideShare(words[start - 1]!) > FUNCTION_WORD_SHARE;
    const opensName = isPrefix && end === 1 && words.slice(0, 2).every(hasCapital);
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
      surname: Number(hasOuterType && isSuffix && words.every(hasCapital)),
      title: Number(hasOuterType && opensName && lexicon.phrases.versatilityOf(words[0]!) > TITLE_VERSATILITY),
      lastSuits: suits(right.last),
      firstSuits: suits(left.first),
      endingSuits: suits(right.ending),
      wordSuits: suits(right.word),
      shapeSuits: suits(this.ofShape),
      followsFrame: Math.sqrt(left.before.of(index) / (left.before.all + 2)),
      precedesFrame: Math.sqrt(right.after.of(index) / (right.after.all + 2)),
      fillsFrame: Math.sqrt(
        Math.max(left.opening.of(index) / (left.opening.all + 2), right.closing.of(index) / (right.closing.all + 2)),
      ),
    };
  }

  /** Among these names, drawn towards the type's share of all names where they are few. */
  private typeShare(others: Others, type: number): number {
    return (others.of(type) + this.context.names.shares[type]!) / (others.all + 1);
  }
}

/** Each with what it measures. A name is a distinct text that is labelled on its own somewhere. */
export const spanSignalNames = {
  prefix: "it begins where the outer entity begins",
  suffix: "it ends where the outer entity ends",
  oneWord: "it is one token",
  width: "its number of tokens",
  outerWidth: "that of the outer entity",
  outerMentions:
    "how often the outer entity is labelled. A review begins with common ones, which may be unlike the rest",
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
  capital: "one of its words has a capital, or is in a script that has none to give it",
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
  if (!usage) return 0;
  const labelled = type === undefined ? usage.labelled : (usage.labels.get(type) ?? 0);
  return Math.min(1, labelled / Math.max(usage.occurrences, 1));
}

function hasCapital(word: Word | undefined): boolean {
  return word?.shape[0] === "X";
}

function isMark(word: Word | undefined): boolean {
  return word !== undefined && !/[Xx9]/.test(word.shape);
}

function outsideShare({ all, inside }: Word): number {
  return (all - inside) / (all + 1);
}
