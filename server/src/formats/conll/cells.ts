import Papa from "papaparse";
import type { TextRange } from "../../corpus/document";
import { isBlank } from "../text";

export const separatorSigns = {
  tab: "\t",
  space: " ",
  comma: ",",
  semicolon: ";",
  pipe: "|",
  slash: "/",
  underscore: "_",
} as const;

export type Separator = keyof typeof separatorSigns;

/** The range counts from the start of the line, and leaves out any quotes around the cell. */
export interface Cell extends TextRange {
  readonly text: string;
  readonly isQuoted?: boolean;
}

export interface Splitting {
  /** A cell may be in quotes, as in CSV. Otherwise quotes mean nothing. */
  readonly isQuoted?: boolean;
  /** Empty cells at the end of the line are dropped, down to this many. */
  readonly fewest?: number;
}

const [TAB, SPACE, BOM] = [0x09, 0x20, 0xfeff];

/** Cuts a line into cells, without the white space around them. */
export function splitCells(line: string, separator: Separator, { isQuoted, fewest = 1 }: Splitting = {}): Cell[] {
  const cells = (isQuoted && line.includes('"') && csvCells(line, separator)) || plainCells(line, separator);
  while (cells.length > fewest && isBlank(cells.at(-1)!.text)) cells.pop();
  return cells;
}

function plainCells(line: string, separator: Separator): Cell[] {
  const sign = separatorSigns[separator].charCodeAt(0);
  const cells: Cell[] = [];
  // Joining files with `cat` leaves a BOM at the start of a line.
  let start = line.charCodeAt(0) === BOM && line.charCodeAt(1) > SPACE ? 1 : 0;
  for (let index = start; index <= line.length; index++) {
    const code = index < line.length ? line.charCodeAt(index) : sign;
    if (code !== sign && (code !== TAB || sign !== SPACE)) continue;
    let [from, to] = [start, index];
    while (from < to && line.charCodeAt(from) === SPACE) from++;
    while (from < to && line.charCodeAt(to - 1) === SPACE) to--;
    if (from < to || sign !== SPACE) cells.push({ text: line.slice(from, to), from, to });
    start = index + 1;
  }
  return cells;
}

/** Undefined if the line's quotes are not those of CSV. The parser gives values, and an edit also needs their places. */
function csvCells(line: string, separator: Separator): Cell[] | undefined {
  const sign = separatorSigns[separator];
  for (const delimiter of line.includes(`${sign} "`) ? [`${sign} `, sign] : [sign]) {
    const { data, errors } = Papa.parse<string[]>(line, { delimiter, newline: "\n" });
    if (errors.length > 0 || data.length !== 1) continue;
    let next = Number(line.charCodeAt(0) === BOM);
    const cells = data[0]!.map((value) => {
      const isQuoted = line[next] === '"';
      const start = next + Number(isQuoted);
      const spelled = isQuoted ? value.replaceAll('"', '""') : value;
      next = line.indexOf(delimiter, start + spelled.length) + delimiter.length;
      const from = start + spelled.length - spelled.trimStart().length;
      return { text: value.trim(), from, to: from + spelled.trim().length, isQuoted };
    });
    // Between tabs or spaces, a word in quotes keeps them unless a CSV writer put them there.
    const isNeeded = ({ text, isQuoted }: Cell): boolean => !!isQuoted && (/["\n]/.test(text) || text.includes(sign));
    const quotesAll = cells
      .filter((cell) => cell.text !== "" && isNaN(Number(cell.text)))
      .every((cell) => cell.isQuoted);
    return sign.trim() || quotesAll || cells.some(isNeeded) ? cells : undefined;
  }
  return undefined;
}

/** The words of a cell, or the strings of a Python or JSON list in it. */
export function itemsOf(cell: Cell, line: string): Cell[] {
  const spelled = line.slice(cell.from, cell.to);
  const isList = /^\[\s*["'].*["']\s*\]$/s.test(spelled);
  const quote = cell.isQuoted ? '""' : '"';
  // eslint-disable-next-line no-control-regex -- MSRA's files part their characters with U+0002.
  const item = isList ? new RegExp(String.raw`('|${quote})((?:\\.|.)*?)\1(?=[\s,\]])`, "g") : /()([^ \x02]+)/g;
  return Array.from(spelled.matchAll(item), ({ 1: opening, 2: content, index }) => {
    const from = cell.from + index + opening!.length;
    const text = content!.replaceAll(quote, '"');
    return { text: isList ? unescape(text) : text, from, to: from + content!.length, isQuoted: true };
  });
}

function unescape(literal: string): string {
  return literal.replace(/\\(?:u([\da-f]{4})|x([\da-f]{2})|([nrt])|(.))/gi, (_, ...[wide, narrow, space, other]) =>
    space ? " " : ((other as string | undefined) ?? String.fromCharCode(parseInt((wide ?? narrow) as string, 16))),
  );
}

/** A label without the invisible characters that pasting leaves around it. */
export function trimLabel(cell: Cell): Cell {
  if (!/[^!-~]/.test(cell.text)) return cell;
  const lead = /^[\s\p{Cf}]*/u.exec(cell.text)![0].length;
  let end = cell.text.length;
  while (end > lead && /[\s\p{Cf}]/u.test(cell.text[end - 1]!)) end--;
  return { ...cell, text: cell.text.slice(lead, end), from: cell.from + lead, to: cell.from + end };
}
