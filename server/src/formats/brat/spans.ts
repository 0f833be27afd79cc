import type { TextRange } from "../../corpus/document";
import type { Fix, Problem, TextEdit } from "../annotatedFile";
import { editLines, rangeOfLine } from "../text";
import { quote } from "../wording";
import { formatOffsets, type SpanLine } from "./lines";
import { describeCounting, fragmentsOf, OffsetMap, sameText } from "./offsets";

/** A `T` line that was found in the text. */
export interface LocatedSpan {
  readonly annotation: SpanLine;
  readonly type: string;
  readonly fragments: readonly TextRange[];
}

/** The `.ann` and how its offsets reach the text. */
export interface Standoff {
  readonly path: string;
  readonly text: string;
  readonly offsets: OffsetMap;
}

const SEARCH_RADIUS = 2000;

/** Where a `T` line lies in the text. A line that is wrong about that is left out: it would label other words. */
export function locate(annotation: SpanLine, file: Standoff): { located?: LocatedSpan; problem?: Problem } {
  const { line, span } = annotation;
  const { path, offsets } = file;
  const at = { path, range: span.offsets };
  const skipped = (code: string, message: string, fixes: Fix[]): { problem: Problem } => ({
    problem: { ...at, severity: "error", code, message, fixes, skipped: true },
  });
  const restating = (title: string, ranges: readonly TextRange[]): Fix => ({
    title,
    path,
    edits: restate(annotation, ranges, offsets),
  });

  const fragments = offsets.rangesOf(span.fragments);
  const found = offsets.textOf(fragments ?? []);
  const quoted = span.quoted.text;
  if (!fragments || (quoted.trim() !== "" && !sameText(found, quoted))) {
    const nearby = nearestOccurrence(offsets, quoted.trim(), span.fragments[0]!.start);
    const fixes = [
      ...(nearby ? [restating(`Change the offsets to ${formatOffsets([offsets.stated(nearby)])}`, [nearby])] : []),
      ...(found.trim() ? [restating(`Change the text to ${quote(found)}`, fragments!)] : []),
    ];
    const there = fragments ? `give ${quote(found)}` : "lie outside the text or run backwards";
    return skipped("offset-mismatch", `These offsets ${there}, but the line says ${quote(quoted)}.`, fixes);
  }
  if (found.trim() === "") {
    const fix = { title: "Delete the line", path, edits: editLines(file.text, [line]) };
    return skipped("empty-span", "This span has no text.", [fix]);
  }
  const merged = mergeOverlapping(fragments);
  if (merged.length < fragments.length) {
    return skipped("overlapping-fragments", "These fragments overlap.", [restating("Merge the fragments", merged)]);
  }

  const located = { annotation, type: annotation.type.text, fragments };
  const warning = (code: string, message: string, title: string): ReturnType<typeof locate> => ({
    located,
    problem: { ...at, severity: "warning", code, message, fixes: [restating(title, fragments)] },
  });
  if (fragments.some((fragment) => fragmentsOf(offsets.source.text, fragment).length > 1)) {
    return warning("line-end-in-span", "brat refuses a span that holds a line end.", "Cut it into fragments");
  }
  if (quoted.trim() === "") return warning("missing-text", "The line lacks its text.", `Add ${quote(found)}`);
  return { located };
}

/** Edits that make a `T` line state these characters. */
export function restate({ span }: SpanLine, ranges: readonly TextRange[], offsets: OffsetMap): TextEdit[] {
  const range = { from: span.offsets.from, to: span.quoted.to };
  return [{ range, newText: statement(ranges, offsets) }];
}

/** The offsets and the text field of a `T` line. */
export function statement(ranges: readonly TextRange[], offsets: OffsetMap): string {
  const fragments = ranges.flatMap((range) => fragmentsOf(offsets.source.text, range));
  return `${formatOffsets(fragments.map((fragment) => offsets.stated(fragment)))}\t${offsets.textOf(fragments)}`;
}

/** One problem for a whole file that counts otherwise than brat, with the repair of all its lines. */
export function countingProblem(spans: readonly LocatedSpan[], { path, offsets }: Standoff): Problem[] {
  const difference = describeCounting(offsets.counting);
  if (!difference) return [];
  const proper = new OffsetMap(offsets.source);
  const moved = spans
    .map((span) => ({ ...span, newText: formatOffsets(span.fragments.map((fragment) => proper.stated(fragment))) }))
    .filter(({ annotation, newText }) => newText !== formatOffsets(annotation.span.fragments));
  if (moved.length === 0) return [];
  const { line, span } = moved[0]!.annotation;
  const misread = quote(proper.textOf(proper.rangesOf(span.fragments) ?? []));
  const edits = moved.map(({ annotation, newText }) => ({ range: annotation.span.offsets, newText }));
  return [
    {
      path,
      range: rangeOfLine(line),
      severity: "warning",
      code: "offset-convention",
      message: `This file's offsets were counted ${difference}, and are read so. brat would find ${misread} here, not ${quote(span.quoted.text)}.`,
      fixes: [{ title: "Recount all offsets as brat does", path, edits }],
    },
  ];
}

function nearestOccurrence(offsets: OffsetMap, wanted: string, statedStart: number): TextRange | undefined {
  const around = offsets.offsetAt(statedStart);
  const start = Math.max(0, around - SEARCH_RADIUS);
  const window = offsets.source.text.slice(start, around + SEARCH_RADIUS + wanted.length);
  const [nearest] = [window.lastIndexOf(wanted, around - start), window.indexOf(wanted, around - start)]
    .filter((index) => index >= 0 && wanted !== "")
    .map((index) => start + index)
    .sort((a, b) => Math.abs(a - around) - Math.abs(b - around));
  return nearest === undefined ? undefined : { from: nearest, to: nearest + wanted.length };
}

function mergeOverlapping(fragments: readonly TextRange[]): TextRange[] {
  const merged: TextRange[] = [];
  for (const { from, to } of fragments.toSorted((a, b) => a.from - b.from)) {
    const last = merged.at(-1);
    if (last && from < last.to) merged[merged.length - 1] = { from: last.from, to: Math.max(last.to, to) };
    else merged.push({ from, to });
  }
  return merged;
}
