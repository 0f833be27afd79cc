import { getOrCreate } from "../../base/collections";
import type { TextRange } from "../../corpus/document";
import { composed, isBlank, lineAt, type Line } from "../text";
import { separatorSigns, type Cell } from "./cells";
import type { Row } from "./dialect";
import type { Layout } from "./layout";
import { documentStartIn, markerOn, type Marker } from "./markers";
import { badLabel, invisibleCharacters, strayRow, surplusCells, type BlockProblem } from "./rowProblems";
import { hasLabel, isLabelled, labelOf, rowsAt, tokenCell } from "./rows";

export interface LineReading {
  /** Where the next line starts. A cell in quotes may carry this one over several. */
  readonly next: number;
  readonly marker: Marker | undefined;
  readonly rows: readonly TokenRow[];
}

/** The range is the token's, from the start of the block. */
export interface TokenRow extends TextRange {
  readonly token: string;
  /** By label column. One that is missing or malformed is empty. */
  readonly labels: readonly string[];
  readonly isSound: boolean;
  readonly documentId: string | undefined;
  readonly sentenceId: string | undefined;
  readonly mayEndSentence: boolean;
}

const MOST_REMEMBERED = 20_000;

/** Nearly every line is a plain word and then cells that an earlier line had too, so those are read only once. */
export class LineReader {
  private readonly plainLine: RegExp | undefined;
  private readonly byTail = new Map<string, TokenRow>();
  private readonly labelLists = new Map<string, readonly string[]>();

  constructor(readonly layout: Layout) {
    this.plainLine = plainLineOf(layout);
  }

  /** Adds to `problems` what is wrong with the line. */
  read(block: string, start: number, problems: BlockProblem[]): LineReading {
    if (this.plainLine) this.plainLine.lastIndex = start;
    const match = this.plainLine?.exec(block);
    if (!match) return this.readAnew(block, start, problems);
    const word = match[1]!;
    const tail = match[2]!;
    const next = start + match[0].length;
    const to = next - tail.length;
    const from = to - word.length;
    const known = this.byTail.get(tail);
    if (known) {
      const { labels, documentId, sentenceId, mayEndSentence } = known;
      const row = { token: composed(word), from, to, labels, isSound: true, documentId, sentenceId, mayEndSentence };
      return { next, marker: undefined, rows: [row] };
    }
    const problemCount = problems.length;
    const reading = this.readAnew(block, start, problems);
    const [row] = reading.rows;
    const isAsItLooks = row?.from === from && row.to === to && !row.labels.some((label) => label.includes(" "));
    if (isAsItLooks && problems.length === problemCount && this.byTail.size < MOST_REMEMBERED)
      this.byTail.set(tail, row);
    return reading;
  }

  private readAnew(block: string, start: number, problems: BlockProblem[]): LineReading {
    const { line, rows } = rowsAt(block, lineAt(block, start), this.layout);
    const marker = isBlank(line.text) ? "nothing" : asideOn(line, rows[0]!.cells, this.layout);
    const read = marker ? [] : rows.map((row) => this.readRow(row, problems)).filter((row) => row !== undefined);
    return { next: line.next, marker, rows: read };
  }

  private readRow(row: Row, problems: BlockProblem[]): TokenRow | undefined {
    const { layout } = this;
    const { line, cells } = row;
    const token = tokenCell(cells, layout);
    const isSound = isLabelled(cells, layout);
    if (!token?.text || (!isSound && !isHalfTyped(token, cells, layout)))
      return void problems.push(strayRow(row, layout));

    const labels = layout.labelColumns.map((column, index) =>
      isSound || hasLabel(cells, index, layout) ? labelOf(cells[column]!, layout) : "",
    );
    if (!isSound) problems.push(badLabel(row, layout));
    else if (cells.length > layout.width && layout.notation.name === "tags" && labels.length > 0)
      problems.push(surplusCells(row, layout));
    problems.push(...invisibleCharacters(token, line));
    return {
      token: composed(token.text),
      from: line.from + token.from,
      to: line.from + token.to,
      labels: getOrCreate(this.labelLists, labels.join("\0"), () => labels),
      isSound,
      documentId: textIn(cells, layout.documentColumn),
      sentenceId: textIn(cells, layout.sentenceColumn),
      mayEndSentence: layout.header !== undefined && cells.at(-1)!.text.includes("EndOfSentence"),
    };
  }
}

/** Any indexes, a word that nothing in this file could take for more than a token, and the rest of the line. */
function plainLineOf(layout: Layout): RegExp | undefined {
  const { arrangement, separator, isQuoted, tokenColumn, tokenPrefix, labelColumns } = layout;
  const meaningful = [layout.sentenceColumn, layout.documentColumn, ...labelColumns];
  if (arrangement !== "rows" || meaningful.some((column = Infinity) => column <= tokenColumn)) return undefined;
  const [sign, quote] = [separatorSigns[separator], isQuoted ? '"' : ""];
  const lead = String.raw`(?!"*(?:[#<\x60]|-DOC|sep=))(?:\d+[${sign}]){${tokenColumn}}${tokenPrefix}`;
  const word = String.raw`[^\s\0-\x1F\x7F-\x9F\xAD\u200B\u2060${sign}${quote}]+`;
  return new RegExp(String.raw`${lead}(${word})([${sign}][^\r\n${quote}]*(?:\r\n?|\n|$))`, "y");
}

function textIn(cells: readonly Cell[], column: number | undefined): string | undefined {
  return column === undefined ? undefined : cells[column]?.text;
}

/** What a line means that holds no token: a marker, a comment, the header and its titles, or an empty row. */
export function asideOn({ text }: Line, cells: readonly Cell[], layout: Layout): Marker | undefined {
  const marker = markerOn(text);
  if (marker) return marker;
  if (cells[0]?.text === "" && cells.every((cell) => cell.text === "")) {
    return layout.sentenceColumn === undefined ? "sentence end" : "nothing";
  }
  if (isComment(text, cells, layout)) return documentStartIn(text) ?? "nothing";
  const isContraction =
    layout.tokenColumn === 1 && /^\d+[-.][1-9]\d*$/.test(cells[0]?.text ?? "") && layout.sentenceColumn !== 0;
  return isContraction || isHeader(cells, layout) || layout.titles.includes(text) ? "nothing" : undefined;
}

export function isHeader(cells: readonly Cell[], { header }: Layout): boolean {
  return !!header?.every((name, column) => cells[column]?.text === name);
}

function isComment(line: string, cells: readonly Cell[], layout: Layout): boolean {
  const first = cells[0]?.text ?? "";
  if (!first.startsWith("#")) return false;
  if (/^#\s*[\w.:-]+ = /.test(line)) return true;
  // A spreadsheet leaves #N/A or #REF! where an index was.
  if (layout.tokenColumn > 0) return !/^#[A-Z][A-Z0/]+[!?]?$/.test(first) || cells.length !== layout.width;
  if (layout.labelColumns.length === 0) return cells.length !== layout.width || line.startsWith("# ");
  if (layout.separator === "tab" && line.includes("\t")) return cells.length < layout.width;
  return first.includes(" ") || !isLabelled(cells, layout);
}

/** A token whose label is wrong or missing keeps its place in the sentence. Other text is no token at all. */
function isHalfTyped(token: Cell, cells: readonly Cell[], layout: Layout): boolean {
  if (layout.arrangement === "lists" && token.text.includes(" ")) return false;
  return cells.length === layout.width || (cells.length < layout.width && !token.text.includes(" "));
}
