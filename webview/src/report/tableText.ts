import type { Figure } from "../../../server/src/protocol/report";
import { figureText, percent } from "./format";

/** Text, a count, a score, or a figure that cannot be known. */
export type Cell = string | number | Figure | undefined;

export interface Table {
  readonly columns: readonly string[];
  readonly rows: readonly (readonly Cell[])[];
}

export const tableFormats = { CSV: toCsv, Markdown: toMarkdown, LaTeX: toLatex };

export function isFigure(cell: Cell): cell is Figure {
  return typeof cell === "object";
}

export function isTextColumn({ rows }: Table, index: number): boolean {
  return rows.some((row) => typeof row[index] === "string");
}

/** A count that is a mean over seeds may have a fraction. */
export function countText(count: number): string {
  return String(Math.round(count * 10) / 10);
}

/** Deviations and intervals get columns of their own, so that every figure is a number to a spreadsheet. */
function toCsv({ columns, rows }: Table): string {
  const fields = columns.flatMap((title, index) => {
    const cells = rows.map((row) => row[index]);
    const extra = (name: string, shareOf: (figure: Figure) => number | undefined): string[][] => {
      const shares = cells.map((cell) => (isFigure(cell) ? shareOf(cell) : undefined));
      if (shares.every((share) => share === undefined)) return [];
      return [[csvText(`${title} ${name}`), ...shares.map((share) => (share === undefined ? "" : percent(share)))]];
    };
    return [
      [title, ...cells].map((cell) => (isFigure(cell) ? percent(cell.value) : cellText(cell, csvText, ""))),
      ...extra("deviation", ({ deviation }) => deviation),
      ...extra("low", ({ interval }) => interval?.[0]),
      ...extra("high", ({ interval }) => interval?.[1]),
    ];
  });
  return [columns, ...rows].map((_, line) => `${fields.map((field) => field[line]).join(",")}\n`).join("");
}

/**
 * An apostrophe keeps a spreadsheet from running text as a formula. Pasting splits at tabs, and in some countries at
 * semicolons, even inside quotes, so text after those is guarded too.
 */
function csvText(text: string): string {
  const inert = text.replace(/(^|[;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])/g, "$1'");
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

function toMarkdown(table: Table): string {
  const escape = (text: string): string => text.replace(/[\\`*_[\]<>|&~$]/g, "\\$&").replace(/\s+/g, " ");
  const line = (cells: readonly string[]): string => `| ${cells.join(" | ")} |\n`;
  return [
    line(table.columns.map(escape)),
    line(table.columns.map((_, index) => (isTextColumn(table, index) ? "---" : "---:"))),
    ...table.rows.map((row) => line(row.map((cell) => cellText(cell, escape, "–")))),
  ].join("");
}

const latexNames: Record<string, string> = {
  "\\": "\\textbackslash{}",
  "~": "\\textasciitilde{}",
  "^": "\\textasciicircum{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
  "|": "\\textbar{}",
  "[": "{[}",
  "*": "{*}",
  γ: "$\\gamma$",
};

/** Needs the booktabs package. */
function toLatex(table: Table): string {
  const escape = (text: string): string =>
    text.replace(/[\\~^<>|[*γ&%$#_{}]/g, (symbol) => latexNames[symbol] ?? `\\${symbol}`).replace(/\s+/g, " ");
  const latex = (cell: Cell): string =>
    isFigure(cell) ? figureText(cell).replace("±", "$\\pm$") : cellText(cell, escape, "--");
  const line = (cells: readonly Cell[]): string => `${cells.map(latex).join(" & ")} \\\\`;
  const alignment = table.columns.map((_, index) => (isTextColumn(table, index) ? "l" : "r")).join("");
  const body = ["\\toprule", line(table.columns), "\\midrule", ...table.rows.map(line), "\\bottomrule"];
  return `\\begin{tabular}{${alignment}}\n${body.join("\n")}\n\\end{tabular}\n`;
}

function cellText(cell: Cell, escape: (text: string) => string, unknown: string): string {
  if (cell === undefined) return unknown;
  if (typeof cell === "string") return escape(cell);
  return typeof cell === "number" ? countText(cell) : figureText(cell);
}
