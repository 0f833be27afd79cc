import type { TextRange } from "../corpus/document";
import { prefixesOf, startsWithInside } from "../corpus/schemes";
import type { AnnotatedFile } from "./annotatedFile";
import type { Cell } from "./conll/cells";
import { isColumnFile, type ColumnFile } from "./conll/read";
import { labelOf, rowsIn } from "./conll/rows";
import { spellTag, splitLabel, tagsIn } from "./conll/tagStyle";
import { extensionOf } from "./fileNames";
import { startOfLine } from "./text";

export interface Completions {
  /** What a choice replaces. */
  readonly range: TextRange;
  /** The likeliest first. */
  readonly labels: readonly string[];
}

/** The tags or types that can stand at an offset of the annotation file. `corpusTypes` serve if it declares none. */
export function completionsAt(
  file: AnnotatedFile,
  annotationText: string,
  offset: number,
  corpusTypes: Iterable<string>,
): Completions | undefined {
  const types = [...(file.declaredTypes.size > 0 ? file.declaredTypes.keys() : corpusTypes)];
  const lineStart = startOfLine(annotationText, offset);
  const before = annotationText.slice(lineStart, offset);
  const typed = /[^\s|=,;^+"]*$/.exec(before.slice(-200))![0];
  const ahead = /^[^\s|,;^+"]*/.exec(annotationText.slice(offset, offset + 200))![0];
  const range = { from: offset - typed.length, to: offset + ahead.length };
  const lead = before.slice(0, before.length - typed.length);

  if (isColumnFile(file)) {
    const labels = tagsAfter(
      lead,
      annotationText
        .slice(startOfLine(annotationText, endOfLineBefore(annotationText, lineStart)), lineStart)
        .trimEnd(),
      file,
      types,
    );
    return labels && { range, labels };
  }
  const typeField =
    file.format === "brat"
      ? /^T\S+\t$/
      : extensionOf(file.annotationPath) === ".tsv"
        ? /^(?:[^\t]*\t){4}$/
        : /^(?:[^\t]*\t){2}$/;
  return typeField.test(lead) ? { range, labels: types } : undefined;
}

function endOfLineBefore(text: string, lineStart: number): number {
  return Math.max(0, lineStart - (text.startsWith("\r\n", lineStart - 2) ? 2 : 1));
}

/** The tags that are legal after `lead`, the start of a line, given the line above. */
function tagsAfter(
  lead: string,
  lineAbove: string,
  { conventions }: ColumnFile,
  types: string[],
): string[] | undefined {
  const { layout, spelling } = conventions;
  const { style, labelColumns, attribute, blanks } = layout;
  const cellsOn = (line: string): Cell[] => [...rowsIn(line, layout)][0]?.rows.at(-1)!.cells ?? [];
  const cells = cellsOn(`${lead}O`);
  const column = cells.length - 1;
  if (layout.notation.name !== "tags" || !labelColumns.includes(column) || lead.startsWith("# ")) return undefined;
  if (attribute !== undefined && !lead.endsWith(`${attribute}=`)) return undefined;

  const position = (splitLabel(labelOf(cells[column]!, layout), style).length - 1) / 2;
  const cellAbove = cellsOn(layout.arrangement === "rows" ? lineAbove : lead.replace(/\S*$/, ""))[column];
  const above = cellAbove && tagsIn(labelOf(cellAbove, layout), style)?.[position];
  const isOpen = above?.role === "begin" || above?.role === "inside";
  const isInner = position > 0 || column !== labelColumns[0];
  const prefixes = prefixesOf(spelling.scheme);
  const starting = startsWithInside(spelling.scheme)
    ? [isInner ? "B" : "I"]
    : prefixes.filter((prefix) => "BSU".includes(prefix));
  const following = spelling.scheme === "IOB1" ? prefixes : prefixes.filter((prefix) => !"BSU".includes(prefix));
  return [
    ...new Set([
      ...(isOpen ? following.map((prefix) => spellTag(prefix, above.type, style)) : []),
      ...types.flatMap((type) => starting.map((prefix) => spellTag(prefix, type, style))),
      ...(position === 0 ? [blanks[0] || "O"] : []),
    ]),
  ];
}
