import type { Entity, Span } from "../corpus/span";

/** An outermost entity apart from its sentence. All mentions with the same words and type are one such. */
export interface OuterText {
  readonly words: readonly string[];
  readonly type: string;
}

export function outerText(tokens: readonly string[], { start, end, type }: Entity): OuterText {
  return { words: tokens.slice(start, end), type };
}

export function keyOf({ words, type }: OuterText): string {
  return `${type}\t${words.join("\t")}`;
}

export function shifted<S extends Span>(span: S, by: number): S {
  return { ...span, start: span.start + by, end: span.end + by };
}

/** Those that lie strictly inside `outer`, counted from its first word. */
export function inside<S extends Span>(outer: Span, spans: readonly S[]): S[] {
  const isInside = ({ start, end }: Span): boolean =>
    start >= outer.start && end <= outer.end && end - start < outer.end - outer.start;
  return spans.filter(isInside).map((span) => shifted(span, -outer.start));
}
