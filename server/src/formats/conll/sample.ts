import { commonest, countEach } from "../../base/collections";
import type { PiecedText } from "../piecedText";
import { isBlank } from "../text";
import { trimLabel, type Separator } from "./cells";
import { cellTextsOn, detectDialect, type Dialect } from "./dialect";
import { markerOn } from "./markers";
import { resemblesTag } from "./tagStyle";

const [WINDOWS, LINES_PER_WINDOW, CHARACTERS_PER_WINDOW] = [16, 150, 12_000];
const MOST_TITLES = 10;

/** Lines from all over a file: enough to tell its layout, and few enough to look at on every keystroke. */
export interface Sample {
  readonly dialect: Dialect;
  /** The lines before the first row or the header: comments, and a spreadsheet's titles. */
  readonly preamble: readonly string[];
  /** The names in a header row. */
  readonly header: readonly string[] | undefined;
  readonly rows: readonly (readonly string[])[];
  /** The number of cells in a row that has one tag in each label column. */
  readonly width: number;
  readonly hasBlankLines: boolean;
}

export const TOKEN_HEADING = /^(?:tokens?|words?|forms?)$/i;
export const TEXT_HEADING = /^(?:text|sentence)$/i;
const LABEL_HEADING =
  /^(?:(?:ner?|bio|iob2?|entity|word|gold|true)[-_ :].*(?<!id|no)|ner?|bio|iob2?|entity|tags?|labels?|outer|inner|gold|class)$/i;

export function sampleOf(text: PiecedText, statedSeparator?: Separator): Sample {
  const sampled = sampleLines(text);
  const lines = sampled.filter((line) => !isBlank(line) && !markerOn(line));
  const body = lines.filter((line) => !line.startsWith("#") || /^#\S*[\s,;|/]+(?:O|[A-Z]-\S+)(?:\s|$)/.test(line));
  const dialect = detectDialect(body, statedSeparator);
  const rowsOn = (line: string): string[][] =>
    cellTextsOn(line, dialect).map((row) => row.map((text) => trimLabel({ text, from: 0, to: 0 }).text || text));
  const headerIndex = body.slice(0, MOST_TITLES).findIndex((line) => isHeader(rowsOn(line)[0]!));
  const header = headerIndex < 0 ? undefined : rowsOn(body[headerIndex]!)[0];
  const rows = body
    .slice(headerIndex + 1)
    .flatMap(rowsOn)
    .filter((row) => row.some(Boolean))
    // An empty first cell is a stray tab, unless the header has a name for it.
    .map((row) => (row[0] === "" && !header && dialect.separator === "tab" ? row.slice(1) : row));
  const preamble = lines.slice(0, body.length > 0 ? lines.indexOf(body[Math.max(0, headerIndex)]!) : undefined);
  const width = Math.max(header?.length ?? 0, widthOf(rows, dialect));
  const hasBlankLines = sampled.slice(sampled.indexOf(body[0]!), sampled.lastIndexOf(body.at(-1)!)).some(isBlank);
  return { dialect, preamble, header, rows, width, hasBlankLines };
}

function isHeader(cells: readonly string[]): boolean {
  const namesTokens = (cell: string): boolean => TOKEN_HEADING.test(cell) || TEXT_HEADING.test(cell);
  return cells.some(namesTokens) && cells.some((cell) => LABEL_HEADING.test(cell)) && !cells.some(resemblesTag);
}

/** A token with a space, or with further tags, makes its row wider. So the narrowest that is common counts. */
function widthOf(rows: readonly (readonly string[])[], { separator }: Dialect): number {
  const tagged = rows.filter((row) => row.length > 1 && resemblesTag(row.at(-1)!));
  const all = rows.map((row) => row.length);
  // Of two widths that are equally common, the narrower is a line that lacks its tag.
  const usual = commonest(all.toSorted((a, b) => Number(a === 1) - Number(b === 1))) ?? 2;
  // Other separators allow empty cells, so there a row may end in a tag although later columns exist.
  if (usual > 1 && tagged.length < rows.length / (separator === "space" ? 4 : 2)) return usual;
  const common = [...countEach(tagged.map((row) => row.length))].filter(([, count]) => count >= tagged.length / 5);
  return common.length > 0 ? Math.min(...common.map(([width]) => width)) : usual;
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
      if (++count === LINES_PER_WINDOW || reached - start > CHARACTERS_PER_WINDOW) break;
    }
  }
  return lines;
}

/** The filled cells of a column, from the rows in which no space has shifted them. */
export function columnOf({ rows, width, dialect }: Sample, column: number): string[] {
  const isAligned = (row: readonly string[]): boolean =>
    row.length > width
      ? row.slice(width - 1).every(resemblesTag)
      : row.length === width || dialect.separator !== "space";
  return rows.filter((row) => row[column] && (width > 8 || isAligned(row))).map((row) => row[column]!);
}
