import { firstIndexWhere, groupBy } from "../base/collections";
import type { DiscontinuousEntity, Sentence, TextRange } from "../corpus/document";
import { distinctEntities, entityKey, type Entity, type Span } from "../corpus/span";
import { sentenceStarts } from "../corpus/splitSentences";
import { tokenise, tokenText } from "../corpus/tokenise";

/** A label on characters of a text. */
export interface Mark {
  readonly type: string;
  readonly fragments: readonly TextRange[];
  readonly score?: number;
}

export interface MarkedProse<M extends Mark> {
  readonly sentences: readonly Sentence[];
  /** The marks that state an entity: several where the file repeats itself. */
  marksOf(sentenceIndex: number, entity: Entity): readonly M[];
}

interface Stating<M extends Mark> {
  readonly sentenceIndex: number;
  readonly entity: Entity;
  readonly mark: M;
}

/** Cuts prose into sentences and tokens so that every mark covers whole tokens of one sentence. */
export function markProse<M extends Mark>(
  text: string,
  marks: readonly M[],
  words: readonly TextRange[] = tokenise(text),
  sentenceOffsets: readonly number[] = sentenceStarts(text, words[0]?.from ?? text.length),
): MarkedProse<M> {
  const tokens = splitAtEdges(words, marks);
  const placed = marks
    .map((mark) => ({ mark, spans: tokenSpans(tokens, mark.fragments) }))
    .filter(({ spans }) => spans.length > 0);
  const extents = placed.map(({ spans }) => ({ start: spans[0]!.start, end: spans.at(-1)!.end }));
  const starts = firstTokens(sentenceOffsets, tokens, extents);

  const labels = starts.map(() => ({ entities: [] as Entity[], discontinuous: [] as DiscontinuousEntity[] }));
  const stating: Stating<M>[] = [];
  for (const { mark, spans } of placed) {
    const index = firstIndexWhere(starts.length, (i) => starts[i]! > spans[0]!.start) - 1;
    const fragments = spans.map(({ start, end }) => ({ start: start - starts[index]!, end: end - starts[index]! }));
    if (fragments.length > 1) {
      labels[index]!.discontinuous.push({ type: mark.type, fragments });
      continue;
    }
    const entity = {
      start: fragments[0]!.start,
      end: fragments[0]!.end,
      type: mark.type,
      ...(mark.score !== undefined && { score: mark.score }),
    };
    labels[index]!.entities.push(entity);
    stating.push({ sentenceIndex: index, entity, mark });
  }

  return {
    sentences: labels.map(({ entities, discontinuous }, index) => {
      const tokenRanges = tokens.slice(starts[index], starts[index + 1]);
      const spelled = tokenRanges.map((range) => tokenText(text, range));
      return { tokens: spelled, tokenRanges, entities: distinctEntities(entities), discontinuous };
    }),
    marksOf: markFinder(stating),
  };
}

/** Most files of a corpus are never asked, so the index is built at the first question. */
function markFinder<M extends Mark>(stating: readonly Stating<M>[]): MarkedProse<M>["marksOf"] {
  const keyOf = (sentenceIndex: number, entity: Entity): string => `${sentenceIndex}:${entityKey(entity)}`;
  let byEntity: Map<string, Stating<M>[]> | undefined;
  return (sentenceIndex, entity) => {
    byEntity ??= groupBy(stating, (each) => keyOf(each.sentenceIndex, each.entity));
    return (byEntity.get(keyOf(sentenceIndex, entity)) ?? []).map(({ mark }) => mark);
  };
}

/** A stretch of a document's prose that its file spells just so, and where the file has it. */
export interface Excerpt {
  readonly inProse: number;
  readonly inFile: number;
}

/** The sentences of prose that was put together from these excerpts, with their tokens' places in the file. */
export function placedInFile(sentences: readonly Sentence[], excerpts: readonly Excerpt[]): Sentence[] {
  const moved = ({ from, to }: TextRange): TextRange => {
    const { inProse, inFile } = excerpts[firstIndexWhere(excerpts.length, (i) => excerpts[i]!.inProse > from) - 1]!;
    return { from: from - inProse + inFile, to: to - inProse + inFile };
  };
  return sentences.map((one) => ({ ...one, proseRanges: one.tokenRanges, tokenRanges: one.tokenRanges.map(moved) }));
}

/** Where the tokens stand in a text, in order and with only white space between. Undefined if they do not make it up. */
export function findTokens(text: string, tokens: readonly string[]): TextRange[] | undefined {
  const gap = /[\s\p{Cf}\p{Cc}]*/uy;
  const ranges: TextRange[] = [];
  for (const token of tokens) {
    gap.lastIndex = ranges.at(-1)?.to ?? 0;
    const from = text.startsWith(token, gap.lastIndex) ? gap.lastIndex : (gap.test(text), gap.lastIndex);
    // The text may spell it decomposed, or with soft hyphens.
    let to = from + token.length;
    while (text.slice(from, to) !== token && tokenText(text, { from, to }) !== token) {
      if (++to > from + 4 * token.length) return undefined;
    }
    ranges.push({ from, to });
  }
  return ranges;
}

/** The characters from a span's first token to its last. */
export function rangeOf(sentence: Sentence, { start, end }: Span): TextRange {
  return { from: sentence.tokenRanges[start]!.from, to: sentence.tokenRanges[end - 1]!.to };
}

/** The tokens that share a character with the range. The span is empty if there are none. */
export function tokensIn(tokens: readonly TextRange[], { from, to }: TextRange): Span {
  return {
    start: firstIndexWhere(tokens.length, (index) => tokens[index]!.to > from),
    end: firstIndexWhere(tokens.length, (index) => tokens[index]!.from >= to),
  };
}

function splitAtEdges(words: readonly TextRange[], marks: readonly Mark[]): TextRange[] {
  const edges = Uint32Array.from(marks.flatMap((mark) => mark.fragments.flatMap(({ from, to }) => [from, to]))).sort();
  const tokens: TextRange[] = [];
  let next = 0;
  for (const word of words) {
    let from = word.from;
    for (; next < edges.length && edges[next]! < word.to; next++) {
      if (edges[next]! > from) tokens.push({ from, to: (from = edges[next]!) });
    }
    tokens.push(from === word.from ? word : { from, to: word.to });
  }
  return tokens;
}

/** Fragments with no token between them, as around a line end, are one span. */
function tokenSpans(tokens: readonly TextRange[], fragments: readonly TextRange[]): Span[] {
  const spans: Span[] = [];
  for (const fragment of fragments.toSorted((a, b) => a.from - b.from)) {
    const { start, end } = tokensIn(tokens, fragment);
    if (start >= end) continue;
    const last = spans.at(-1);
    if (last && last.end >= start) spans[spans.length - 1] = { start: last.start, end: Math.max(last.end, end) };
    else spans.push({ start, end });
  }
  return spans;
}

function firstTokens(offsets: readonly number[], tokens: readonly TextRange[], unbreakable: Span[]): number[] {
  unbreakable.sort((a, b) => a.start - b.start);
  const starts: number[] = [];
  let [token, next, coveredUntil] = [0, 0, 0];
  for (const offset of offsets) {
    while (token < tokens.length && tokens[token]!.from < offset) token++;
    for (; next < unbreakable.length && unbreakable[next]!.start < token; next++) {
      coveredUntil = Math.max(coveredUntil, unbreakable[next]!.end);
    }
    if (token < tokens.length && token >= coveredUntil && token !== starts.at(-1)) starts.push(token);
  }
  return starts;
}
