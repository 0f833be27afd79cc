import type { DiscontinuousEntity, Sentence, TextRange } from "../../corpus/document";
import { distinctEntities, type Entity } from "../../corpus/span";
import { detectCounting, sameText } from "../brat/offsets";
import { limits, refuseDeepNesting } from "../limits";
import { findTokens, markProse, type Mark } from "../prose";
import { composed, isBlank } from "../text";
import { quote } from "../wording";
import { exclusiveFragments, liesWithin, offsetsOf, unitOf } from "./counting";
import type { Counting } from "./dialects";
import type { NamedSpan, Statement } from "./statement";

/** A record as read: one sentence of tokens, or a text with its sentences. */
export interface Passage {
  readonly id: string | undefined;
  readonly prose: string | undefined;
  /** It carries on the record before it, if that has the same id. */
  readonly isPart: boolean;
  readonly sentences: readonly Omit<Sentence, "tokenRanges">[];
  /** Why some of its labels were left out. */
  readonly flaws: readonly string[];
}

export function passageOf(statement: Statement, counting: Counting): Passage {
  const spans = counting.inclusiveEnds
    ? statement.spans.map((span) => ({ ...span, fragments: exclusiveFragments(span, counting) }))
    : statement.spans;
  if (spans.length > limits.nestingDepth) refuseDeepNesting(spans.flatMap(({ fragments }) => fragments));
  const flaws = [...statement.flaws];
  /** Whether a span lies in the record and gives the text that it quotes. */
  const isSound = (span: NamedSpan, found: string | undefined, length: number): boolean => {
    if (found !== undefined && (span.text === undefined || sameText(found, span.text))) return true;
    const [{ start }, { end }] = [span.fragments[0]!, span.fragments.at(-1)!];
    const ends = counting.inclusiveEnds ? "inclusive" : "exclusive";
    const flaw =
      found === undefined
        ? `runs from ${start} to ${end - Number(counting.inclusiveEnds)}, but there are ${length} ${unitOf(statement, counting)} and the end is ${ends}`
        : `has offsets that give ${quote(found)}, but its text is ${quote(span.text!)}`;
    flaws.push(`Entity ${span.position} ${flaw}.`);
    return false;
  };
  const read = unitOf(statement, counting) === "tokens" ? inTokens : inCharacters;
  const { prose, isPart, sentences } = read(statement, spans, isSound, counting);
  return { id: statement.id, prose, isPart, sentences, flaws };
}

type Check = (span: NamedSpan, found: string | undefined, length: number) => boolean;
type Content = Pick<Passage, "prose" | "isPart" | "sentences">;

function inTokens(statement: Statement, spans: readonly NamedSpan[], isSound: Check): Content {
  const tokens = statement.tokens!.map(composed);
  const labels: Entity[] = [];
  const suggestions: Entity[] = [];
  const discontinuous: DiscontinuousEntity[] = [];
  for (const span of spans) {
    const { fragments, type, text, score } = span;
    const words = text === undefined ? "" : fragments.flatMap(({ start, end }) => tokens.slice(start, end)).join(" ");
    if (!isSound(span, liesWithin(fragments, tokens.length) ? words : undefined, tokens.length)) continue;
    const entity: Entity & { text?: string; score?: number } = {
      start: fragments[0]!.start,
      end: fragments[0]!.end,
      type,
    };
    if (text !== undefined) entity.text = text;
    if (score !== undefined) entity.score = score;
    if (fragments.length > 1) discontinuous.push({ type, fragments });
    else (score === undefined ? labels : suggestions).push(entity);
  }
  const proseRanges = statement.isPart ? findTokens(statement.text!, tokens) : undefined;
  // Of a label and a suggestion that are the same, the label is kept.
  const sentence = { tokens, entities: distinctEntities(labels.concat(suggestions)), discontinuous, proseRanges };
  return { prose: proseRanges && statement.text, isPart: true, sentences: tokens.length > 0 ? [sentence] : [] };
}

function inCharacters(statement: Statement, spans: readonly NamedSpan[], isSound: Check, counting: Counting): Content {
  const { text: prose = "", tokens } = statement;
  const quotations = spans.flatMap(({ fragments, text }) => (text === undefined ? [] : { fragments, text }));
  const offsets =
    quotations.length > 0
      ? detectCounting({ text: prose, bom: false }, quotations)
      : offsetsOf(statement, counting.characters);
  const length = offsets.stated({ from: 0, to: prose.length }).end;
  const marks = spans.flatMap((span): Mark[] => {
    const fragments: TextRange[] | undefined = liesWithin(span.fragments, Infinity)
      ? offsets.rangesOf(span.fragments)
      : undefined;
    const found = fragments && offsets.textOf(fragments);
    return isSound(span, found?.trim() ? found : undefined, length)
      ? [{ type: span.type, fragments: fragments!, score: span.score }]
      : [];
  });
  const words =
    tokens &&
    findTokens(
      prose,
      tokens.filter((token) => !isBlank(token)),
    );
  const coversAll = words !== undefined && isBlank(prose.slice(words.at(-1)?.to));
  const { sentences } = markProse(prose, marks, coversAll ? words : undefined);
  return {
    prose,
    isPart: false,
    sentences: sentences.map(({ tokenRanges, ...rest }) => ({ ...rest, proseRanges: tokenRanges })),
  };
}
