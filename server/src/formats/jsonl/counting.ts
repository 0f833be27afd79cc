import type { StatedFragment } from "../brat/lines";
import { sameText } from "../brat/offsets";
import type { Counting } from "./dialects";
import type { StatedSpan } from "./spans";
import type { Statement } from "./statement";

const COUNTINGS: readonly Counting[] = [false, true].flatMap((inclusiveEnds) =>
  (["tokens", "characters"] as const).map((unit) => ({ unit, inclusiveEnds })),
);

/** Tools disagree on this under the same keys. The usual counting stands unless it fails often and another hardly ever. */
export function countingOf(statements: readonly Statement[], usual: Counting): Counting {
  const misfitsUnder = (counting: Counting): number =>
    statements.reduce((sum, one) => sum + misfitsIn(one, counting), 0);
  const misfits = misfitsUnder(usual);
  const total = statements.reduce((sum, { spans }) => sum + spans.length, 0);
  if (misfits < Math.max(1, total / 20)) return usual;
  const sameUnitFirst = COUNTINGS.toSorted((a, b) => Number(b.unit === usual.unit) - Number(a.unit === usual.unit));
  return sameUnitFirst.find((other) => misfitsUnder(other) < misfits / 5) ?? usual;
}

/** A record that lacks text or tokens can count only the other. Tags and lists of indexes always count tokens. */
export function unitOf({ text, tokens, spans }: Statement, { unit }: Counting): Counting["unit"] {
  if (!tokens) return "characters";
  return text === undefined || spans.some(({ isListed }) => isListed) ? "tokens" : unit;
}

export function exclusiveFragments(
  { fragments, isListed }: StatedSpan,
  { inclusiveEnds }: Counting,
): readonly StatedFragment[] {
  return inclusiveEnds && !isListed ? fragments.map(({ start, end }) => ({ start, end: end + 1 })) : fragments;
}

function misfitsIn(statement: Statement, counting: Counting): number {
  const isInTokens = unitOf(statement, counting) === "tokens";
  const units = isInTokens ? statement.tokens! : [...statement.text!];
  return statement.spans.filter((span) => !fits(span, units, isInTokens, counting)).length;
}

function fits(span: StatedSpan, units: readonly string[], isInTokens: boolean, counting: Counting): boolean {
  const fragments = exclusiveFragments(span, counting);
  if (!fragments.every(({ start, end }) => start >= 0 && start < end && end <= units.length)) return false;
  const found = fragments.map(({ start, end }) => units.slice(start, end).join("")).join("");
  if (span.text !== undefined) return sameText(found, span.text);
  const cutsWord = (at: number): boolean =>
    /^[\p{Lu}\p{Ll}\p{Nd}]{2}$/u.test(`${units[at - 1] ?? ""}${units[at] ?? ""}`);
  return (
    isInTokens || (!fragments.some(({ start, end }) => cutsWord(start) || cutsWord(end)) && found === found.trim())
  );
}
