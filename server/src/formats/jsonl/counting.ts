import { sum } from "../../base/collections";
import type { StatedFragment } from "../brat/lines";
import {
  BRAT_COUNTING,
  describeCounting,
  OffsetMap,
  sameText,
  type Counting as CharacterCounting,
} from "../brat/offsets";
import type { Counting } from "./dialects";
import type { StatedSpan } from "./spans";
import type { Statement } from "./statement";

const COUNTINGS: readonly Counting[] = [false, true].flatMap((inclusiveEnds) =>
  (["tokens", "characters"] as const).map((unit) => ({ unit, inclusiveEnds })),
);

const UTF_16: CharacterCounting = { ...BRAT_COUNTING, unit: "UTF-16 units" };
const CHARACTER_COUNTINGS: readonly CharacterCounting[] = [
  UTF_16,
  { ...BRAT_COUNTING, unit: "UTF-8 bytes" },
  { ...BRAT_COUNTING, lineEnd: 1 },
];

/** Tools disagree on this under the same keys. The usual counting stands unless it fails often and another hardly ever. */
export function countingOf(statements: readonly Statement[], usual: Counting): Counting {
  for (const characters of CHARACTER_COUNTINGS) {
    const other = { ...usual, characters };
    if (fitsFarBetter(movedBy(characters, statements, usual), other, usual)) return other;
  }
  const sameUnitFirst = COUNTINGS.toSorted((a, b) => Number(b.unit === usual.unit) - Number(a.unit === usual.unit));
  return sameUnitFirst.find((other) => fitsFarBetter(statements, other, usual)) ?? usual;
}

/** A warning, unless the entities' texts or the edges of words bear the counting out. */
export function doubtAbout(counting: Counting, statements: readonly Statement[], usual: Counting): string | undefined {
  const isQuoted = statements.some(({ spans }) => spans.some(({ text }) => text !== undefined));
  if (counting.characters ?? (counting !== usual && !isQuoted)) {
    const ends = counting.inclusiveEnds ? "inclusive" : "exclusive";
    const how = counting.characters ? describeCounting(counting.characters) : `${counting.unit} with ${ends} ends`;
    return `Its offsets fit only if they count ${how}, so all are read that way. If that is wrong, mend those that do not fit.`;
  }
  const afterEmoji = movedBy(UTF_16, statements, counting);
  if (afterEmoji.length === 0 || fitsFarBetter(afterEmoji, counting, { ...counting, characters: UTF_16 }))
    return undefined;
  return 'Its offsets do not show whether an emoji counts 1, as in Python, or 2, as in a browser. They are read with 1. Give each entity its "text" to settle that.';
}

function fitsFarBetter(statements: readonly Statement[], counting: Counting, than: Counting): boolean {
  const misfitsUnder = (one: Counting): number => sum(statements.map((statement) => misfitsIn(statement, one)));
  const misfits = misfitsUnder(than);
  const total = sum(statements.map(({ spans }) => spans.length));
  return misfits >= Math.max(1, total / 20) && misfitsUnder(counting) < misfits / 5;
}

/** The records with only those spans that this counting would move. One that quotes an entity shows its own counting. */
function movedBy(characters: CharacterCounting, statements: readonly Statement[], counting: Counting): Statement[] {
  return statements.flatMap((statement) => {
    if (unitOf(statement, counting) === "tokens" || statement.spans.some(({ text }) => text !== undefined)) return [];
    const [usual, other] = [offsetsOf(statement), offsetsOf(statement, characters)];
    const spans = statement.spans.filter(({ fragments }) =>
      fragments.some(
        ({ end }) =>
          usual.offsetAt(end) !== other.offsetAt(end) || !usual.rangesOf(fragments) !== !other.rangesOf(fragments),
      ),
    );
    return spans.length > 0 ? { ...statement, spans } : [];
  });
}

export function offsetsOf({ text = "" }: Statement, characters?: CharacterCounting): OffsetMap {
  return new OffsetMap({ text, bom: false }, characters);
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
  const { tokens, text, spans } = statement;
  const offsets = unitOf(statement, counting) === "tokens" ? undefined : offsetsOf(statement, counting.characters);
  const cutsWord = (at: number): boolean => at > 0 && /^[\p{Lu}\p{Ll}\p{Nd}]{2}$/u.test(text!.slice(at - 1, at + 1));
  const fits = (span: StatedSpan): boolean => {
    const fragments = exclusiveFragments(span, counting);
    const ranges = offsets?.rangesOf(fragments);
    if (!liesWithin(fragments, offsets ? Infinity : tokens!.length) || (offsets && !ranges)) return false;
    const found = offsets?.textOf(ranges!) ?? fragments.flatMap(({ start, end }) => tokens!.slice(start, end)).join("");
    if (span.text !== undefined) return sameText(found, span.text);
    return !ranges || (found === found.trim() && !ranges.some(({ from, to }) => cutsWord(from) || cutsWord(to)));
  };
  return spans.filter((span) => !fits(span)).length;
}

export function liesWithin(fragments: readonly StatedFragment[], length: number): boolean {
  return fragments.every(({ start, end }) => start >= 0 && start < end && end <= length);
}
