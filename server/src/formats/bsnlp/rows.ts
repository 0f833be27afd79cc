import type { TextRange } from "../../corpus/document";
import type { Problem } from "../annotatedFile";
import { splitCells, type Cell } from "../conll/cells";
import { editLines, isBlank, linesOf, rangeOfLine, type Line } from "../text";
import { quote } from "../wording";

/** 2017 has MISC where later years have PRO and EVT. */
export const BSNLP_TYPES = ["PER", "LOC", "ORG", "PRO", "EVT", "MISC"];

/** One form of a name. It stands for all its occurrences in a document. */
export interface NameForm {
  readonly form: string;
  readonly lemma: string;
  readonly type: string;
  /** Shared by the forms of one entity, across languages. */
  readonly entityId?: string;
}

export interface Row extends NameForm {
  readonly line: Line;
  readonly formRange: TextRange;
  readonly typeRange: TextRange;
}

export interface ParsedList {
  /** Absent if the file starts with a row. */
  readonly idLine: Line | undefined;
  readonly rows: Row[];
  readonly problems: Problem[];
}

export function firstLineOf(text: string): Line | undefined {
  for (const line of linesOf(text)) if (!isBlank(line.text)) return line;
  return undefined;
}

export function idOf(text: string): string {
  return firstLineOf(text)?.text.trim() ?? "";
}

export function parseList(path: string, text: string): ParsedList {
  const first = firstLineOf(text);
  const idLine = first && !first.text.trim().includes("\t") ? first : undefined;
  const list: ParsedList = { idLine, rows: [], problems: [] };
  for (const line of linesOf(text, idLine?.next)) {
    if (!isBlank(line.text)) parseRow(line, splitCells(line.text, "tab"), { path, text }, list);
  }
  return list;
}

/** Adds the row that these cells make, or the reason why they make none. */
export function parseRow(
  line: Line,
  cells: readonly Cell[],
  { path, text }: { path: string; text: string },
  { rows, problems }: Omit<ParsedList, "idLine">,
): void {
  const [form, lemma, typeCell, entityId] = cells;
  const rangeOf = ({ from, to }: Cell): TextRange => ({ from: line.from + from, to: line.from + to });
  const skipped = { path, severity: "error", skipped: true } as const;
  if (!form?.text || !lemma || !typeCell) {
    const message = "A row needs a form, a lemma, a type and an entity id, with tabs between them.";
    const fixes = [{ title: "Delete the line", path, edits: editLines(text, [line]) }];
    problems.push({ ...skipped, range: rangeOfLine(line), code: "malformed-line", message, fixes });
    return;
  }
  const type = typeCell.text.trim().toUpperCase();
  const typeRange = rangeOf(typeCell);
  if (!BSNLP_TYPES.includes(type)) {
    const message = `${quote(typeCell.text)} is not a BSNLP type (${BSNLP_TYPES.join(", ")}).`;
    const fixes = BSNLP_TYPES.map((newText) => ({
      title: `Change to ${newText}`,
      path,
      edits: [{ range: typeRange, newText }],
    }));
    problems.push({ ...skipped, range: typeRange, code: "unknown-type", message, fixes });
    return;
  }
  if (cells.length > 4) {
    const message = `This row has ${cells.length} fields, and only the first four are read. Are two rows on one line?`;
    problems.push({ path, range: rangeOfLine(line), severity: "warning", code: "extra-column", message, fixes: [] });
  }
  const mention = { form: form.text, lemma: lemma.text, type, entityId: entityId?.text };
  rows.push({ ...mention, line, formRange: rangeOf(form), typeRange });
}

export function formatRow({ form, lemma, type, entityId }: NameForm): string {
  return [form, lemma, type, entityId].join("\t");
}

/** We know no lemma and no entity, and the official checker wants both, so the form stands in for them. */
export function newMention(spelling: string, type: string): NameForm {
  const form = spelling.trim().replace(/\s+/g, " ");
  return { form, lemma: form, type, entityId: `${type}-${form.replaceAll(" ", "-")}` };
}
