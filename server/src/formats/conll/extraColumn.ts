import { UserError } from "../../base/errors";
import { sentencesOf } from "../../corpus/document";
import type { AnnotatedFile, EditPlan, TextEdit } from "../annotatedFile";
import { insertion, linesOf, sortEdits } from "../text";
import { isHeader } from "./line";
import { separatorSigns, splitCells } from "./cells";
import { isDocumentStart } from "./markers";
import { isColumnFile, type ColumnFile } from "./read";
import { relabel } from "./rows";
import type { ColumnSentence } from "./sentence";

const CONSEQUENCE =
  "This changes every line of the file. spaCy's converter and SeqScore read the last column, so they will then see only the new layer.";

/** The one-time conversion that gives a column file another layer. Tags joined in a cell move to columns of their own. */
export function planExtraColumn(file: AnnotatedFile): EditPlan {
  if (!isColumnFile(file) || !canTakeColumn(file)) {
    throw new UserError(
      `${file.annotationPath} cannot take another column: that needs tags such as B-LOC in columns side by side.`,
      "Use pipes or the decisions file for its inner entities.",
    );
  }
  if (file.problems.some((problem) => problem.skipped)) {
    throw new UserError(`${file.annotationPath} has lines that cannot be read.`, "Mend them, then add the column.");
  }
  const { layout, spelling } = file.conventions;
  const sentences = sentencesOf(file.documents) as ColumnSentence[];
  const depth = sentences
    .flatMap(({ decoded }) => decoded.layered)
    .reduce((most, { layer }) => Math.max(most, layer + 1), 0);
  const present = layout.labelColumns.length;
  const added = new Array<string>(Math.max(1, depth - present)).fill(spelling.blanks.at(-1)!);
  const widened = { ...spelling, blanks: [...spelling.blanks, ...added] };
  const separator = separatorSigns[layout.separator];

  const edits = sentences.flatMap((sentence) => {
    const { layered, rows } = sentence.decoded;
    const labels = layout.notation.encode!(layered, rows.tokens.length, widened);
    const hasPipes = layered.some(({ layer }) => layer >= present);
    return rows.tokens.flatMap((_, index) => {
      const cell = sentence.cellsAt(index)[layout.labelColumns.at(-1)!]!;
      const [last, ...rest] = labels.slice(present - 1).map((column) => column[index]!);
      const moved = hasPipes && last !== cell.text ? [relabel(cell, last!, layout)] : [];
      return [...moved, insertion(cell.to + Number(!!cell.isQuoted), separator + rest.join(separator))];
    });
  });
  return {
    edits: sortEdits([...edits, ...headingEdits(file, added, separator)]),
    refused: [],
    warnings: [CONSEQUENCE],
  };
}

function canTakeColumn({ conventions: { layout } }: ColumnFile): boolean {
  const { labelColumns, notation, attribute, style, header } = layout;
  const isPlain = notation.name === "tags" && attribute === undefined && style.form !== "type-only";
  const hasPlainRows = layout.arrangement === "rows" && !layout.isRagged && !layout.blanks.includes("");
  return isPlain && hasPlainRows && labelColumns.length > 0 && !header?.includes("NE-COARSE-LIT");
}

/** The lines that have a cell for each column without being tokens. */
function headingEdits({ text, conventions: { layout } }: ColumnFile, added: string[], separator: string): TextEdit[] {
  const last = layout.labelColumns.at(-1)!;
  const names = added.map((_, index) => `NER:LAYER${layout.labelColumns.length + index + 1}`);
  return [...linesOf(text.toString())].flatMap((line) => {
    const declaration = /^#\s*global\.columns\s*=/.exec(line.text)?.[0];
    const namesColumns = isHeader(splitCells(line.text, layout.separator, layout), layout);
    if (!declaration && !namesColumns && !isDocumentStart(line.text)) return [];
    const skipped = declaration?.length ?? 0;
    const cell = splitCells(line.text.slice(skipped), declaration ? "space" : layout.separator, layout)[last];
    const between = declaration ? " " : separator;
    const cells = declaration || namesColumns ? names : added;
    return cell
      ? insertion(line.from + skipped + cell.to + Number(!!cell.isQuoted), between + cells.join(between))
      : [];
  });
}
