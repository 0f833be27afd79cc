import type { Problem } from "../annotatedFile";
import { rangeOfLine, type Line } from "../text";
import { counted, quote } from "../wording";
import { separatorSigns, type Cell } from "./cells";
import type { Row } from "./dialect";
import type { Layout } from "./layout";
import { hasLabel, labelOf, labelRange, shift } from "./rows";
import { spellTag } from "./tagStyle";

/** Its range counts from the start of its block. */
export interface BlockProblem extends Pick<Problem, "range" | "severity" | "code" | "message" | "skipped"> {
  /** Texts to put in place of `range`. */
  readonly repairs: readonly { readonly title: string; readonly newText: string }[];
  /** What was meant by it depends on the types of the whole file, so those repairs are added later. */
  readonly malformedTag?: string;
}

export function changeTo(label: string): BlockProblem["repairs"][number] {
  return { title: `Change to ${label}`, newText: label };
}

const INVISIBLE = /[\u00AD\u200B\u2060\uFEFF]|(?!\t)\p{Cc}/gu;

/** A row that gives no token. */
export function strayRow({ line, cells }: Row, { width, arrangement }: Layout): BlockProblem {
  const what = arrangement === "items" ? "item" : "line";
  const cause =
    cells.length === 0
      ? "does not have one tag for each token"
      : cells.length === width
        ? "has no token"
        : `has ${counted(cells.length, "column")} where the others have ${width}`;
  const message = `This ${what} ${cause}, so it is left out.`;
  const repairs = [{ title: `Delete the ${what}`, newText: "" }];
  const range = { from: line.from, to: line.next };
  return { range, severity: "error", code: "malformed-line", message, skipped: true, repairs };
}

export function surplusCells({ line, cells }: Row, { width }: Layout): BlockProblem {
  const range = shift({ from: cells[width - 1]!.to, to: cells.at(-1)!.to }, line.from);
  const message = `This line has ${cells.length} columns where the others have ${width}. The rest of it is not read.`;
  return { range, severity: "warning", code: "extra-column", message, repairs: [] };
}

/** The row's token is kept, outside any entity. */
export function badLabel({ line, cells }: Row, layout: Layout): BlockProblem {
  const { labelColumns, blanks, notation, style } = layout;
  const common = { severity: "error", skipped: true } as const;
  const index = labelColumns.findIndex((_, each) => !hasLabel(cells, each, layout));
  const cell = cells[labelColumns[index]!];
  const blank = blanks[index] || "O";
  if (!cell) {
    const missing = blanks.slice(index).map((label) => separatorSigns[layout.separator] + (label || "O"));
    const canAdd = cells.length === labelColumns[index] && layout.attribute === undefined;
    const start = line.text.slice(0, cells.at(-1)!.to + Number(!!cells.at(-1)!.isQuoted));
    const repairs = canAdd ? [{ title: `Add ${blank}`, newText: start + missing.join("") }] : [];
    const message = `This line has no tag in column ${labelColumns[index]! + 1}, so its token is read as outside any entity.`;
    return { ...common, range: rangeOfLine(line), code: "missing-tag", message, repairs };
  }
  const label = labelOf(cell, layout);
  const tags = `${blank}, ${spellTag("B", "LOC", style)} or ${spellTag("I", "LOC", style)}`;
  return {
    ...common,
    range: shift(labelRange(cell, layout), line.from),
    code: "malformed-tag",
    message: `${quote(label)} is not a tag such as ${notation.name === "brackets" ? "*, (LOC* or *)" : tags}, so the token is read as outside any entity.`,
    repairs: [changeTo(blank)],
    ...(notation.name === "tags" && { malformedTag: label }),
  };
}

export function invisibleCharacters(token: Cell, line: Line): BlockProblem[] {
  const visible = /[^ -~]/.test(token.text) ? token.text.replace(INVISIBLE, "") : token.text;
  if (visible === token.text || visible === "") return [];
  const message = `${quote(token.text)} has an invisible character, so it differs from ${quote(visible)}.`;
  const newText = line.text.slice(token.from, token.to).replace(INVISIBLE, "");
  const repairs = [{ title: "Remove the invisible character", newText }];
  return [{ range: shift(token, line.from), severity: "warning", code: "invisible-character", message, repairs }];
}
