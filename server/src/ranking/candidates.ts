import type { Span } from "../corpus/span";
import { LONGEST_NAME } from "./names";
import type { OuterContext } from "./outerContext";
import type { OuterText } from "./outerText";
import { SpanContext, spanSignalNames, typeSignalNames } from "./signals";
import { TRAITS, traitsOf } from "./traits";
import type { Prior } from "./weights";

export const SPAN_SIGNALS = Object.keys(spanSignalNames).length;
export const TYPE_SIGNALS = Object.keys(typeSignalNames).length;

/** Spans in the middle of an entity are weighed up to this width, or that of the corpus's usual names. */
const WIDEST = 8;

export interface CandidateSpan extends Span {
  /** The types that something speaks for. Each has a row, and one more row stands for any other type. */
  readonly types: readonly string[];
  readonly firstRow: number;
}

/** All that may lie inside one outer entity. A corpus has very many, so their numbers lie in a few flat arrays. */
export class Candidates {
  readonly outer: OuterText;
  readonly spans: CandidateSpan[] = [];
  /** By span. */
  readonly traits: Int32Array;
  readonly spanSignals: Float32Array;
  /** By row. */
  readonly typeSignals: Float32Array;
  readonly isKnown: boolean[] = [];
  readonly priors: number[] = [];

  constructor(context: OuterContext, prior: Prior<readonly number[]>) {
    this.outer = context.outer;
    const spans = spansIn(context);
    const typeSignals: number[] = [];
    this.traits = new Int32Array(spans.length * TRAITS);
    this.spanSignals = new Float32Array(spans.length * SPAN_SIGNALS);
    for (const [index, span] of spans.entries()) {
      const around = new SpanContext(context, span);
      const ofSpan = Object.values(around.spanSignals());
      const labels = around.stemmed?.labels;
      const types = [...new Set([...(labels?.keys() ?? []), ...around.likeliestTypes(), this.outer.type])];
      this.spans.push({ start: span.start, end: span.end, types, firstRow: this.priors.length });
      this.traits.set(traitsOf(context, span), index * TRAITS);
      this.spanSignals.set(ofSpan, index * SPAN_SIGNALS);
      for (const type of [...types, undefined]) {
        const ofType = Object.values(around.typeSignals(type));
        const isKnown = labels?.has(type!) ?? false;
        const weights = isKnown ? prior.known : prior.unknown;
        typeSignals.push(...ofType);
        this.isKnown.push(isKnown);
        this.priors.push(weights[0]! + dot(ofSpan, weights, 1) + dot(ofType, weights, 1 + SPAN_SIGNALS));
      }
    }
    this.typeSignals = Float32Array.from(typeSignals);
  }

  rowOf({ types, firstRow }: CandidateSpan, type: string): number {
    const index = types.indexOf(type);
    return firstRow + (index < 0 ? types.length : index);
  }
}

function spansIn({ outer: { words }, names, stemmed }: OuterContext): Span[] {
  const widest = Math.max(WIDEST, names.usualWidth);
  const isQuote = (word: string): boolean => /^[\p{Pi}\p{Pf}\p{Ps}\p{Pe}"'`„‚]+$/u.test(word);
  // A name with its quotes taken off is the same mention.
  const [from, to] = [words.findIndex((word) => !isQuote(word)), words.findLastIndex((word) => !isQuote(word)) + 1];
  const spans: Span[] = [];
  for (let start = 0; start < words.length; start++) {
    for (let end = start + 1; end <= Math.min(words.length, start + LONGEST_NAME); end++) {
      if (start <= Math.max(from, 0) && end >= (to || words.length)) continue;
      const isWanted = end - start <= widest || start === 0 || end === words.length;
      if (isWanted || stemmed.some((match) => match.start === start && match.end === end)) spans.push({ start, end });
    }
  }
  return spans;
}

export function dot(values: ArrayLike<number>, weights: ArrayLike<number>, from: number): number {
  let total = 0;
  for (let index = 0; index < values.length; index++) total += values[index]! * weights[from + index]!;
  return total;
}
