import { commonest, shareOf } from "../../base/collections";
import type { PiecedText } from "../piecedText";
import { isBlank } from "../text";
import { splitCells, trimLabel, type Separator } from "./cells";

const [WINDOWS, LINES_PER_WINDOW] = [16, 150];

/** Lines from all over a file: enough to tell its layout, and few enough to look at on every keystroke. */
export interface Sample {
  readonly separator: Separator;
  /** The comments before the first row. */
  readonly preamble: readonly string[];
  /** The names in a header row. */
  readonly header: readonly string[] | undefined;
  readonly rows: readonly (readonly string[])[];
  /** The number of cells that most rows have. */
  readonly width: number;
}

export const TOKEN_HEADING = /^(?:tokens?|words?|forms?|text)$/i;
const LABEL_HEADING = /^(?:(?:ner?|bio|iob2?|entity)(?:[-_ :].*)?|tags?|labels?|outer|inner)$/i;

export function isDocumentStart(line: string): boolean {
  return line.includes("-DOCSTART-") && /^\s*-DOCSTART-(?:\s|$)/.test(line);
}

export function sampleOf(text: PiecedText, separatorOverride?: Separator): Sample {
  const lines = sampleLines(text).filter((line) => !isBlank(line) && !isDocumentStart(line));
  const body = lines.filter((line) => !line.startsWith("#") || /^#\S*\s+(?:O|[A-Z]-\S+)(?:\s|$)/.test(line));
  const separator = separatorOverride ?? (shareOf(body, (line) => line.trim().includes("\t")) >= 0.5 ? "tab" : "space");
  const all = body.map((line) => splitCells(line, separator).map((cell) => trimLabel(cell).text || cell.text));
  const headerIndex = all.slice(0, 3).findIndex(isHeader);
  const header = all[headerIndex];
  // An empty first cell is a stray tab, unless the header has a name for it.
  const rows = all
    .slice(headerIndex + 1)
    .map((row) => (row[0] === "" && row.length !== header?.length ? row.slice(1) : row));
  const widths = rows.map((row) => row.length);
  // Of two widths that are equally common, the narrower is a line that lacks its tag.
  const width = commonest(widths.toSorted((a, b) => Number(a === 1) - Number(b === 1))) ?? header?.length ?? 2;
  const preamble = lines.slice(0, body.length > 0 ? lines.indexOf(body[0]!) : undefined);
  return { separator, preamble, header, rows, width };
}

function isHeader(cells: readonly string[]): boolean {
  return cells.some((cell) => TOKEN_HEADING.test(cell)) && cells.some((cell) => LABEL_HEADING.test(cell));
}

function sampleLines(text: PiecedText): string[] {
  const lines: string[] = [];
  let reached = 0;
  for (let window = 0; window < WINDOWS; window++) {
    const start = Math.max(reached, Math.floor((text.length * window) / WINDOWS));
    let isPartial = start > reached;
    let count = 0;
    for (const line of text.linesFrom(start)) {
      if (!isPartial) lines.push(line.text);
      isPartial = false;
      reached = line.next;
      if (++count === LINES_PER_WINDOW) break;
    }
  }
  return lines;
}
