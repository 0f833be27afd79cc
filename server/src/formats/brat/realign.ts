import type { TextRange } from "../../corpus/document";
import type { Fix, Problem } from "../annotatedFile";
import { counted } from "../wording";
import { formatOffsets, type SpanLine } from "./lines";
import { sameText, type OffsetMap } from "./offsets";
import type { Standoff } from "./spans";

/** How many of the spans after one are asked whether they moved as far. */
const WITNESSES = 4;
const [SEARCH_RADIUS, MOST_OCCURRENCES] = [100_000, 20];

/** Where several lines miss their text, each of them offers first to realign them all. */
export function withRealigning(problems: readonly Problem[], plan: () => Fix[]): readonly Problem[] {
  const isMismatch = ({ code }: Problem): boolean => code === "offset-mismatch";
  if (problems.filter(isMismatch).length < 2) return problems;
  let planned: Fix[] | undefined;
  return problems.map((problem) =>
    isMismatch(problem)
      ? {
          ...problem,
          get fixes() {
            return [...(planned ??= plan()), ...problem.fixes];
          },
        }
      : problem,
  );
}

/** Moves the offsets of a whole document to where their words are, after its text was edited. */
export function realigning(annotations: readonly SpanLine[], { path, offsets }: Standoff): Fix[] {
  const inOrder = annotations.toSorted((a, b) => startOf(a) - startOf(b));
  const shifts = shiftsOf(inOrder, offsets);
  const edits = inOrder.flatMap(({ span }, index) => {
    const shift = shifts[index];
    if (!shift) return [];
    const moved = span.fragments.map(({ start, end }) => ({ start: start + shift, end: end + shift }));
    return { range: span.offsets, newText: formatOffsets(moved) };
  });
  const title = `Realign the document with its text (${counted(edits.length, "line")})`;
  return edits.length > 0 ? [{ title, path, edits: edits.sort((a, b) => a.range.from - b.range.from) }] : [];
}

const startOf = ({ span }: SpanLine): number => span.fragments[0]!.start;

/** An edit moves all that follows by the same amount, so a span goes where its neighbours agree. One whose own words changed stays. */
function shiftsOf(spans: readonly SpanLine[], offsets: OffsetMap): (number | undefined)[] {
  const fits = ({ span }: SpanLine, shift: number): boolean => {
    const moved = span.fragments.map(({ start, end }) => ({ start: start + shift, end: end + shift }));
    return moved[0]!.start >= 0 && sameText(offsets.textOf(offsets.rangesOf(moved) ?? []), span.quoted.text);
  };
  const candidates = (span: SpanLine, near: number): number[] =>
    shiftsToOccurrences(span, near, offsets).filter((shift) => fits(span, shift));

  let current = 0;
  let reached = -1;
  const shifts = spans.map((span, index) => {
    const witnesses = spans.slice(index + 1, index + 1 + WITNESSES);
    const support = (shift: number): number => witnesses.filter((other) => fits(other, shift)).length;
    if (span.span.quoted.text.trim() !== "" && !fits(span, current)) {
      const [best] = candidates(span, current)
        .filter((shift) => startOf(span) + shift >= reached && support(shift) > support(current))
        .sort((a, b) => support(b) - support(a));
      if (best === undefined) return undefined;
      current = best;
    }
    reached = startOf(span) + current;
    return current;
  });

  // A span with an edit on either side has no witness. It may still lie between its neighbours.
  let before = -1;
  return shifts.map((shift, index) => {
    const span = spans[index]!;
    if (shift === undefined) {
      const next = shifts.findIndex((other, at) => at > index && other !== undefined);
      const after = next < 0 ? Infinity : startOf(spans[next]!) + shifts[next]!;
      shift = candidates(span, current).find((one) => before < startOf(span) + one && startOf(span) + one < after);
    }
    if (shift !== undefined) [before, current] = [startOf(span) + shift, shift];
    return shift;
  });
}

/** To the places where the span's first word stands, the nearest to an expected shift first. */
function shiftsToOccurrences(span: SpanLine, near: number, offsets: OffsetMap): number[] {
  const [word] = span.span.quoted.text.trim().split(/\s/, 1) as [string];
  const around = offsets.offsetAt(startOf(span) + near);
  const start = Math.max(0, around - SEARCH_RADIUS);
  const window = offsets.source.text.slice(start, around + SEARCH_RADIUS);
  const found: TextRange[] = [];
  let [back, ahead] = [around - start, around - start - 1];
  for (let count = 0; count < MOST_OCCURRENCES; count++) {
    back = back > 0 ? window.lastIndexOf(word, back - 1) : -1;
    ahead = ahead >= 0 || count === 0 ? window.indexOf(word, ahead + 1) : -1;
    for (const at of [back, ahead]) if (at >= 0) found.push({ from: start + at, to: start + at });
  }
  const shifts = found.map((range) => offsets.stated(range).start - startOf(span));
  return shifts.sort((a, b) => Math.abs(a - near) - Math.abs(b - near));
}
