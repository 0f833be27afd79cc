import type { TextRange } from "../../corpus/document";
import { isBlank } from "../text";

export type Separator = "tab" | "space";

/** The range counts from the start of the line. */
export interface Cell extends TextRange {
  readonly text: string;
}

const [TAB, SPACE, BOM] = [0x09, 0x20, 0xfeff];

/** Cuts a line into cells, without the white space around them. Quotes mean nothing. */
export function splitCells(line: string, separator: Separator): Cell[] {
  const cells: Cell[] = [];
  // Joining files with `cat` leaves a BOM at the start of a line.
  let start = line.charCodeAt(0) === BOM && line.charCodeAt(1) > SPACE ? 1 : 0;
  for (let index = start; index <= line.length; index++) {
    const code = index < line.length ? line.charCodeAt(index) : TAB;
    if (code !== TAB && (code !== SPACE || separator === "tab")) continue;
    let [from, to] = [start, index];
    while (from < to && line.charCodeAt(from) === SPACE) from++;
    while (from < to && line.charCodeAt(to - 1) === SPACE) to--;
    if (from < to || separator === "tab") cells.push({ text: line.slice(from, to), from, to });
    start = index + 1;
  }
  while (cells.length > 1 && isBlank(cells.at(-1)!.text)) cells.pop();
  return cells;
}

/** A label without the invisible characters that pasting leaves around it. */
export function trimLabel(cell: Cell): Cell {
  if (!/[^!-~]/.test(cell.text)) return cell;
  const lead = /^[\s\p{Cf}]*/u.exec(cell.text)![0].length;
  let end = cell.text.length;
  while (end > lead && /[\s\p{Cf}]/u.test(cell.text[end - 1]!)) end--;
  return { text: cell.text.slice(lead, end), from: cell.from + lead, to: cell.from + end };
}
