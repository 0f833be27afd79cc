import { firstIndexWhere } from "../base/collections";
import type { TextRange } from "../corpus/document";
import type { TextEdit } from "./annotatedFile";

/** The range leaves out the line end. */
export interface Line extends TextRange {
  readonly text: string;
  /** Where the next line starts. */
  readonly next: number;
}

const REST_OF_LINE = /[^\r\n]*/y;

/** Only LF, CRLF and CR end a line, as in editors. U+2028 and its kin are ordinary characters. */
export function lineAt(text: string, from: number): Line {
  REST_OF_LINE.lastIndex = from;
  REST_OF_LINE.test(text);
  const to = REST_OF_LINE.lastIndex;
  const next = Math.min(text.length, to + (text[to] === "\r" && text[to + 1] === "\n" ? 2 : 1));
  return { text: text.slice(from, to), from, to, next };
}

export function* linesOf(text: string, start = 0): Generator<Line> {
  for (let line, from = start; from < text.length; from = line.next) yield (line = lineAt(text, from));
}

export function startOfLine(text: string, offset: number): number {
  while (offset > 0 && text[offset - 1] !== "\n" && text[offset - 1] !== "\r") offset--;
  return offset;
}

export function isBlank(text: string): boolean {
  // Nearly every line and cell starts with visible ASCII, which settles it without the cost of a search.
  const first = text.charCodeAt(0);
  return !(first > 0x20 && first < 0x7f) && !/[^\s\u200B]/.test(text);
}

/** NFC. Nearly all words are so already, which is quicker to see than to normalise. */
export function composed(text: string): string {
  return /[\u0300-\uFFFF]/.test(text) ? text.normalize() : text;
}

export function rangeOfLine({ from, to }: Line): TextRange {
  return { from, to };
}

/** Both count from 0, and `character` in UTF-16 units, as in the Language Server Protocol. */
export interface Position {
  readonly line: number;
  readonly character: number;
}

export class LineIndex {
  private readonly starts = [0];

  constructor(private readonly text: string) {
    const lineEnd = /\r\n?|\n/g;
    while (lineEnd.test(text)) this.starts.push(lineEnd.lastIndex);
  }

  get lineEndCount(): number {
    return this.starts.length - 1;
  }

  /** An offset outside the text means its nearer end, and one inside a CRLF the end of that line. */
  positionAt(offset: number): Position {
    const inside = Math.max(0, Math.min(offset, this.text.length));
    const line = firstIndexWhere(this.starts.length, (index) => this.starts[index]! > inside) - 1;
    const isInCrLf = this.text[inside] === "\n" && this.text[inside - 1] === "\r";
    return { line, character: inside - Number(isInCrLf) - this.starts[line]! };
  }

  /** A position past the end of its line means that end. */
  offsetAt({ line, character }: Position): number {
    const start = this.starts[line];
    if (start === undefined) return line < 0 ? 0 : this.text.length;
    const [content] = linesOf(this.text, start);
    return Math.min(start + Math.max(0, character), content?.to ?? start);
  }
}

/** Insertions at one place keep their order. */
export function sortEdits(edits: readonly TextEdit[]): TextEdit[] {
  return edits.toSorted((a, b) => a.range.from - b.range.from || a.range.to - b.range.to);
}

export function applyEdits(text: string, edits: readonly TextEdit[]): string {
  const parts: string[] = [];
  let done = 0;
  for (const { range, newText } of sortEdits(edits)) {
    if (range.from < done || range.to > text.length) throw new RangeError("Edits overlap or lie outside the text.");
    parts.push(text.slice(done, range.from), newText);
    done = range.to;
  }
  return parts.join("") + text.slice(done);
}

export function insertion(at: number, newText: string): TextEdit {
  return { range: { from: at, to: at }, newText };
}

/** The line end of the last line that has one. */
export function lineEndOf(text: string): string {
  const lineFeed = text.lastIndexOf("\n");
  if (lineFeed < 0) return text.includes("\r") ? "\r" : "\n";
  return text[lineFeed - 1] === "\r" ? "\r\n" : "\n";
}

/** Deletes lines and appends others. A file without a final line end stays so, which lets one undo the other. */
export function editLines(text: string, deleted: Iterable<Line>, appended: readonly string[] = []): TextEdit[] {
  const lineEnd = lineEndOf(text);
  const ranges = [...new Set(deleted)].sort((a, b) => a.from - b.from).map(({ from, next }) => ({ from, to: next }));
  let newText = appended.map((line) => line + lineEnd).join("");
  let from = text.length;
  while (ranges.at(-1)?.to === from) from = ranges.pop()!.from;
  if (/[^\r\n]/.test(text.slice(-1))) {
    if (from === text.length && newText) newText = lineEnd + newText;
    if (newText) newText = newText.slice(0, -lineEnd.length);
    else if (from > 0 && from < text.length) from -= text.startsWith("\r\n", from - 2) ? 2 : 1;
  }
  const edits = ranges.map((range) => ({ range, newText: "" }));
  return from < text.length || newText ? [...edits, { range: { from, to: text.length }, newText }] : edits;
}
