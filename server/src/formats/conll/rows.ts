import type { TextRange } from "../../corpus/document";
import type { TextEdit } from "../annotatedFile";
import { isBlank, linesOf, type Line } from "../text";
import { separatorSigns, splitCells, trimLabel, type Cell } from "./cells";
import { rowsOn, type Row } from "./dialect";
import { labelIn, type Layout } from "./layout";
import { tagsIn } from "./tagStyle";

const MOST_LINES_IN_CELL = 20;

/** Each line that is not blank from `start` on, with its rows. */
export function* rowsIn(text: string, layout: Layout, start = 0): Generator<{ line: Line; rows: Row[] }> {
  let done = start;
  for (const line of linesOf(text, start)) {
    if (line.from < done || isBlank(line.text)) continue;
    const read = rowsAt(text, line, layout);
    done = read.line.next;
    yield read;
  }
}

/** The rows of one line of a text, lined up with the layout. */
export function rowsAt(text: string, line: Line, layout: Layout): { line: Line; rows: Row[] } {
  const fewest = layout.attribute === undefined && layout.blanks.includes("") ? layout.width : 1;
  const read = (one: Line): Row[] => {
    const rows = rowsOn(one, layout, fewest);
    for (const row of rows) row.cells = linedUp(row, layout);
    return rows;
  };
  const rows = read(line);
  const mayGoOn = layout.isQuoted && line.text.includes('"') && !isLabelled(rows[0]!.cells, layout);
  const whole = mayGoOn && throughClosingQuote(text, line);
  return whole && isLabelled(read(whole)[0]!.cells, layout) ? { line: whole, rows: read(whole) } : { line, rows };
}

/** A cell in quotes may hold line ends. */
function throughClosingQuote(text: string, first: Line): Line | undefined {
  const isUnbalanced = (line: Line): boolean => line.text.split('"').length % 2 === 0;
  let count = 0;
  for (const line of isUnbalanced(first) ? linesOf(text, first.next) : []) {
    if (isUnbalanced(line)) return { ...line, from: first.from, text: text.slice(first.from, line.to) };
    if (++count === MOST_LINES_IN_CELL) break;
  }
  return undefined;
}

/** The cells in the layout's columns, despite stray tabs, spaces for tabs, further tags, or a separator in the token. */
function linedUp({ line: { text }, cells }: Row, layout: Layout): Cell[] {
  const { width, tokenColumn, separator, notation, arrangement } = layout;
  // CoNLL-2012 has a column for each predicate of the sentence, so its width varies.
  const mayVary = notation.name === "brackets" || arrangement === "lists";
  if (mayVary || (cells.length === width && isLabelled(cells, layout))) return cells;

  const joined = (some: readonly Cell[], first: number): Cell[] => {
    const last = first + some.length - width;
    if (last < first) return [];
    const [from, to] = [some[first]!.from, some[last]!.to];
    return some.toSpliced(first, last - first + 1, { text: text.slice(from, to), from, to });
  };
  // A space in the token moves a placeholder such as "_" into the column of tags.
  const isShifted =
    separator === "space" &&
    layout.labelColumns.some(
      (column, i) => /^[-_*]$/.test(cells[column]?.text ?? "") && cells[column]!.text !== layout.blanks[i],
    );
  if (isLabelled(cells, layout) && !isShifted) return labelGoesOn(cells, layout) ? joined(cells, width - 1) : cells;
  const readings = [
    separator === "tab" ? cells.filter((cell) => cell.text !== "") : [],
    separator === "tab" ? [] : joined(cells, tokenColumn),
    joined(splitCells(text, "space"), tokenColumn),
    // Where a space was written as a token, the line starts with it.
    /^\s/.test(text) && tokenColumn === 0 ? [{ text: "", from: 0, to: 0 }, ...cells] : [],
  ];
  return readings.find((reading) => reading.length === width && isLabelled(reading, layout)) ?? cells;
}

/** Whether the cells after the last column are further tags, or between spaces the further words of a type. */
function labelGoesOn(cells: readonly Cell[], { width, labelColumns, style, separator, tokenColumn }: Layout): boolean {
  if (labelColumns.at(-1) !== width - 1 || cells.length <= width) return false;
  const isInEntity = !!tagsIn(cells[width - 1]!.text, style)?.length;
  const isWordOfType = (word: string): boolean =>
    separator === "space" && isInEntity && /^\p{L}+$/u.test(word) && word !== cells[tokenColumn]!.text;
  return cells
    .slice(width)
    .every(({ text }) => (text !== "" && tagsIn(text, style) !== undefined) || isWordOfType(text));
}

export function isLabelled(cells: readonly Cell[], layout: Layout): boolean {
  return layout.labelColumns.every((_, index) => hasLabel(cells, index, layout));
}

/** @param index Among the label columns. */
export function hasLabel(cells: readonly Cell[], index: number, layout: Layout): boolean {
  const cell = cells[layout.labelColumns[index]!];
  if (!cell?.text) return cell !== undefined && layout.blanks[index] === "";
  return layout.notation.accepts(labelOf(cell, layout), layout.style);
}

export function labelOf(cell: Cell, layout: Layout): string {
  return labelIn(cell.text === "O" ? "O" : trimLabel(cell).text, layout.attribute);
}

export function tokenCell(cells: readonly Cell[], { tokenColumn, tokenPrefix }: Layout): Cell | undefined {
  const cell = cells[tokenColumn];
  if (!cell || !tokenPrefix || !cell.text.startsWith(tokenPrefix) || cell.text === tokenPrefix) return cell;
  return { text: cell.text.slice(tokenPrefix.length), from: cell.from + tokenPrefix.length, to: cell.to };
}

/** The label's own characters, or the whole cell if it lacks the attribute. */
export function labelRange(cell: Cell, { attribute }: Layout): TextRange {
  const { text, from, to } = trimLabel(cell);
  const at = attribute === undefined ? -1 : `|${text}`.indexOf(`|${attribute}=`);
  if (at < 0) return { from, to };
  const start = from + at + attribute!.length + 1;
  return { from: start, to: start + labelIn(text, attribute).length };
}

/** Gives a cell another label. An empty one takes the attribute away. */
export function relabel(cell: Cell, label: string, layout: Layout): TextEdit {
  const range = labelRange(cell, layout);
  const { attribute, isQuoted, isRagged, separator } = layout;
  if (attribute === undefined || (label !== "" && labelOf(cell, layout) !== "")) {
    const needsQuotes =
      isQuoted && separator !== "space" && !cell.isQuoted && !isRagged && label.includes(separatorSigns[separator]);
    return { range, newText: needsQuotes ? `"${label}"` : label };
  }
  const { text, from, to } = trimLabel(cell);
  const pairs = text.split("|").filter((pair) => pair !== "_" && !pair.startsWith(`${attribute}=`));
  if (label !== "") pairs.push(`${attribute}=${label}`);
  return { range: { from, to }, newText: pairs.join("|") || "_" };
}

export function shift({ from, to }: TextRange, offset: number): TextRange {
  return { from: from + offset, to: to + offset };
}
