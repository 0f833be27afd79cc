import type { TextRange } from "../../corpus/document";
import type { TextEdit } from "../annotatedFile";
import { splitCells, trimLabel, type Cell } from "./cells";
import { labelIn, type Layout } from "./layout";

/** The cells of a line, lined up with the layout despite stray tabs, spaces for tabs, or a space in the token. */
export function cellsOf(line: string, layout: Layout): Cell[] {
  const cells = splitCells(line, layout.separator);
  // CoNLL-2012 has a column for each predicate of the sentence, so its width varies.
  if (layout.notation.name !== "tags" || (cells.length === layout.width && isLabelled(cells, layout))) return cells;

  const filled = cells.filter((cell) => cell.text !== "");
  if (filled.length === layout.width) return filled;
  const words = splitCells(line, "space");
  const surplus = words.length - layout.width;
  if (surplus < 0 || (cells.length > layout.width && isLabelled(cells, layout) && layout.separator === "tab")) {
    return cells;
  }
  const [from, to] = [words[layout.tokenColumn]!.from, words[layout.tokenColumn + surplus]!.to];
  const joined = words.toSpliced(layout.tokenColumn, surplus + 1, { text: line.slice(from, to), from, to });
  return isLabelled(joined, layout) && !isLabelled(cells, layout) ? joined : cells;
}

export function isLabelled(cells: readonly Cell[], layout: Layout): boolean {
  return layout.labelColumns.every((column) => {
    const cell = cells[column];
    return !!cell?.text && layout.notation.accepts(labelOf(cell, layout), layout.style);
  });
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
  const { attribute } = layout;
  if (attribute === undefined || (label !== "" && labelOf(cell, layout) !== "")) return { range, newText: label };
  const { text, from, to } = trimLabel(cell);
  const pairs = text.split("|").filter((pair) => pair !== "_" && !pair.startsWith(`${attribute}=`));
  if (label !== "") pairs.push(`${attribute}=${label}`);
  return { range: { from, to }, newText: pairs.join("|") || "_" };
}

export function shift({ from, to }: TextRange, offset: number): TextRange {
  return { from: from + offset, to: to + offset };
}
