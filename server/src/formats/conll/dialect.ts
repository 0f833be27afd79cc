import { shareOf } from "../../base/collections";
import type { Line } from "../text";
import { itemsOf, separatorSigns, splitCells, type Cell, type Separator, type Splitting } from "./cells";
import { resemblesTag } from "./tagStyle";

/** How lines fall into rows of cells, one row for each token. */
export interface Dialect {
  readonly separator: Separator;
  /** A line is one token, a sentence of items (`Oslo/B-LOC won/O`), or a sentence as lists (`Oslo won<tab>B-LOC O`). */
  readonly arrangement: "rows" | "items" | "lists";
  readonly isQuoted: boolean;
}

/** A token's cells, which count from the start of `line`. For an item, `line` is only that item. */
export interface Row {
  readonly line: Line;
  cells: Cell[];
}

/** Of two that fit a file equally well, the earlier is taken. */
const DIALECTS: readonly (readonly [Separator, Dialect["arrangement"]])[] = [
  ["tab", "lists"],
  ["comma", "lists"],
  ["semicolon", "lists"],
  ["tab", "rows"],
  ["pipe", "items"],
  ["slash", "items"],
  ["underscore", "items"],
  ["comma", "rows"],
  ["semicolon", "rows"],
  ["pipe", "rows"],
  ["space", "rows"],
];

const MOST_TRIED = 60;

/** The dialect that finds a tag on most lines. Without tags, tabs if most lines have one, and else spaces. */
export function detectDialect(lines: readonly string[], stated?: Separator): Dialect {
  const step = Math.ceil(lines.length / MOST_TRIED);
  const tried = lines.filter((_, index) => index % step === 0);
  const hasTabs = shareOf(lines, (line) => line.trim().includes("\t")) >= 0.5;
  const only = stated ?? (hasTabs ? "tab" : undefined);
  let best = { separator: only ?? "space", arrangement: "rows" as Dialect["arrangement"], fit: 0 };
  for (const [separator, arrangement] of DIALECTS) {
    if (only ? separator !== only : shareOf(tried, (line) => line.includes(separatorSigns[separator])) < 0.5) continue;
    const fit = fitOf(tried, { separator, arrangement, isQuoted: true });
    if (fit > best.fit) best = { separator, arrangement, fit };
  }
  const { separator, arrangement } = best;
  return { separator, arrangement, isQuoted: arrangement !== "items" && usesQuotes(lines, separator) };
}

function fitOf(lines: readonly string[], dialect: Dialect): number {
  const rowsByLine = lines.map((line) => cellTextsOn(line, dialect));
  if (dialect.arrangement !== "rows" && shareOf(rowsByLine, (rows) => rows.length > 1) < 0.3) return 0;
  return shareOf(rowsByLine, (rows) => shareOf(rows, isTagged) > 0.8);
}

/** A cell such as "Oslo B-ORG" shows that the line was cut at a sign between two tags. */
function isTagged(cells: readonly string[]): boolean {
  return cells.length > 1 && cells.some(resemblesTag) && !/ (?:O|[BI]-\S+)$/.test(cells[0]!);
}

/** Among tabs and spaces, a quote that stands alone is a token, and shows that no CSV writer made the file. */
function usesQuotes(lines: readonly string[], separator: Separator): boolean {
  if (separator === "comma" || separator === "semicolon") return true;
  return !lines.some((line) => line.includes('"') && splitCells(line, separator).some(({ text }) => text === '"'));
}

export function cellTextsOn(text: string, dialect: Dialect): string[][] {
  const line = { text, from: 0, to: text.length, next: text.length };
  return rowsOn(line, dialect).map(({ cells }) => cells.map((cell) => cell.text));
}

/** A line whose lists differ in length is one row without cells. */
export function rowsOn(line: Line, { separator, arrangement, isQuoted }: Dialect, fewest?: Splitting["fewest"]): Row[] {
  if (arrangement === "items") {
    return splitCells(line.text, "space").map(({ text, from, to }) => ({
      line: { text, from: line.from + from, to: line.from + to, next: line.from + to },
      cells: splitCells(text, separator),
    }));
  }
  const cells = splitCells(line.text, separator, { isQuoted, fewest });
  if (arrangement === "rows") return [{ line, cells }];

  const lists = cells.map((cell) => itemsOf(cell, line.text));
  const tags = lists.findLast((list) => shareOf(list, ({ text }) => resemblesTag(text)) > 0.5);
  if (!tags) return [{ line, cells }];
  const isParallel = (list: readonly Cell[]): boolean => list.length === tags.length;
  if (lists.filter(isParallel).length < 2) return [{ line, cells: [] }];
  // A single value, such as an id, belongs to every token. A list of another length belongs to none.
  const cellAt = (list: readonly Cell[], index: number, { from }: Cell): Cell =>
    isParallel(list) ? list[index]! : list.length === 1 ? list[0]! : { text: "", from, to: from };
  return tags.map((_, index) => ({ line, cells: lists.map((list, column) => cellAt(list, index, cells[column]!)) }));
}
