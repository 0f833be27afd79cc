import { sum } from "../../base/collections";
import type { TextRange } from "../../corpus/document";
import { isBlank, linesOf, type Line } from "../text";

/** Offsets as the `.ann` states them, in whatever way it counts. */
export interface StatedFragment {
  readonly start: number;
  readonly end: number;
}

export interface Name extends TextRange {
  readonly text: string;
}

export interface AnnotationLine {
  readonly line: Line;
  readonly id: Name;
  readonly type: Name;
  /** The ids that it mentions. An event's first is its trigger. */
  readonly references: readonly Name[];
  /** The line as brat wants it, where its tabs and spaces are otherwise. */
  readonly respaced: string | undefined;
  readonly span: StatedSpan | undefined;
}

export interface StatedSpan {
  readonly fragments: readonly StatedFragment[];
  readonly offsets: TextRange;
  readonly quoted: Name;
}

export type SpanLine = AnnotationLine & { readonly span: StatedSpan };

export function isSpanLine(annotation: AnnotationLine): annotation is SpanLine {
  return annotation.span !== undefined;
}

const ID = String.raw`[A-Za-z]+\d\S*`;
const HEAD = /^(\s*)([TREAMN#][A-Za-z]*\d\S*|\*)(\s+)(\S+)/;
const OFFSETS = /^(\s+)(\d{1,15}\s+\d{1,15}(?: ?; ?\d{1,15}\s+\d{1,15})*)(?: *\t|\s|$)/;

/** What follows the type on each other kind of line, up to any free text. */
const ARGUMENTS: Record<string, RegExp> = {
  R: new RegExp(String.raw`^(?:\s+[^\s:]+:${ID}){2}\s*$`),
  E: new RegExp(String.raw`^:${ID}(?:\s+[^\s:]+:${ID})*\s*$`),
  A: new RegExp(String.raw`^\s+${ID}(?:\s+\S+)?\s*$`),
  M: new RegExp(String.raw`^\s+${ID}(?:\s+\S+)?\s*$`),
  N: new RegExp(String.raw`^\s+${ID}\s+\S+`),
  "*": new RegExp(String.raw`^(?:\s+${ID})+\s*$`),
  "#": /^\s+\S+/,
};

export function parseStandoff(text: string): { annotations: AnnotationLine[]; blank: Line[]; malformed: Line[] } {
  const parsed = { annotations: [] as AnnotationLine[], blank: [] as Line[], malformed: [] as Line[] };
  let done = 0;
  for (const line of linesOf(text)) {
    if (line.from < done) continue;
    const annotation = withLineBreaks(parseLine(line), text);
    done = annotation?.line.next ?? done;
    if (annotation) parsed.annotations.push(annotation);
    else (isBlank(line.text) ? parsed.blank : parsed.malformed).push(line);
  }
  return parsed;
}

/** Some tools write a span's line breaks into the text field, which then runs on over the lines that follow. */
function withLineBreaks(annotation: AnnotationLine | undefined, text: string): AnnotationLine | undefined {
  if (!annotation?.span) return annotation;
  const { line, span } = annotation;
  const spanned = sum(span.fragments.map(({ start, end }) => end - start + 1)) - 1;
  let missing = spanned - [...span.quoted.text.trimEnd()].length;
  let last = line;
  for (const next of missing > 0 && span.quoted.text !== "" ? linesOf(text, line.next) : []) {
    missing -= [...next.text.trim()].length + 1;
    if (missing < 0 || parseLine(next)) break;
    if (!isBlank(next.text)) last = next;
  }
  if (last === line) return annotation;
  const whole = parseLine({ from: line.from, to: last.to, next: last.next, text: text.slice(line.from, last.to) });
  return whole ?? annotation;
}

function parseLine(line: Line): AnnotationLine | undefined {
  const [, indent = "", id, gap = "", word = ""] = HEAD.exec(line.text) ?? [];
  if (id === undefined) return undefined;
  const name = (text: string, at: number): Name => ({ text, from: line.from + at, to: line.from + at + text.length });
  const kind = id[0]!;
  const typeAt = indent.length + id.length + gap.length;
  const type = kind === "E" ? word.split(":")[0]! : word;
  const restAt = typeAt + type.length;
  const rest = line.text.slice(restAt);
  // One literal for every kind of line: spreading would take several times the memory, and a corpus has many.
  const annotation = (references: Name[], respaced: string | undefined, span?: StatedSpan): AnnotationLine => ({
    line,
    id: name(id, indent.length),
    type: name(type, typeAt),
    references,
    respaced,
    span,
  });

  if (kind === "T") {
    const [whole = "", lead = "", offsets] = OFFSETS.exec(rest) ?? [];
    if (offsets === undefined) return undefined;
    const fragments = offsets.split(";").map((pair) => {
      const [start, end] = pair.trim().split(/\s+/).map(Number);
      return { start: start!, end: end! };
    });
    const quoted = name(rest.slice(whole.length), restAt + whole.length);
    const proper = `${id}\t${type} ${formatOffsets(fragments)}\t${quoted.text}`;
    const span = { fragments, offsets: name(offsets, restAt + lead.length), quoted };
    return annotation([], proper.trimEnd() === line.text.trimEnd() ? undefined : proper, span);
  }

  if (!ARGUMENTS[kind]!.test(rest)) return undefined;
  const words = [...rest.matchAll(/\S+/g)].slice(0, "RE*".includes(kind) ? undefined : 1);
  const references = words.map(({ 0: argument, index }) => {
    const at = argument.indexOf(":") + 1;
    return name(argument.slice(at), restAt + index + at);
  });
  const isOnDocument = kind === "#" && !/^[A-Za-z]+\d/.test(references[0]!.text);
  const isSpaced = indent === "" && gap === "\t";
  return annotation(isOnDocument ? [] : references, isSpaced ? undefined : `${id}\t${type}${rest}`);
}

export function formatOffsets(fragments: readonly StatedFragment[]): string {
  return fragments.map(({ start, end }) => `${start} ${end}`).join(";");
}

/** Hands out ids above all that the text mentions. brat reuses freed ones, which would revive a dangling reference. */
export function idsAfter(text: string, letter: string): () => string {
  let highest = 0n;
  const withoutFreeText = text.replace(/^([^\t\r\n]*\t[^\t\r\n]*)\t.*/gm, "$1");
  for (const [, digits] of withoutFreeText.matchAll(new RegExp(String.raw`(?:^|[\s:])[${letter}](\d{1,30})`, "g"))) {
    if (BigInt(digits!) > highest) highest = BigInt(digits!);
  }
  return () => `${letter}${++highest}`;
}
