import { sameSpan } from "../../corpus/span";
import type { AnnotatedFile, Change, EditPlan, Problem, TextEdit } from "../annotatedFile";
import { detectCounting, sameText } from "../brat/offsets";
import { netChanges, sentenceAt } from "../changes";
import { splitCells } from "../conll/cells";
import { stemOf } from "../fileNames";
import type { Pair } from "../files";
import { refuseDeepNesting } from "../limits";
import { markProse, rangeOf } from "../prose";
import { editLines, isBlank, linesOf, rangeOfLine, sortEdits, type Line } from "../text";
import { quote } from "../wording";
import { originOf } from "./folders";
import { objectionToType, type RowMark } from "./plan";
import { rowAccess } from "./read";
import { formatRow, newMention, parseRow, type Row } from "./rows";

/** SlavicNER, the 2024 edition of BSNLP: a row is `start end form lemma type id`, and the raw text has no header. */
export function readOffsetRows({ textPath, annotationPath: path, prose: raw, annotations }: Pair): AnnotatedFile {
  const { text } = annotations;
  const rows: Row[] = [];
  const problems: Problem[] = [];
  for (const line of linesOf(text)) {
    const cells = /^ *\d+\t\d+\t/.test(line.text) ? splitCells(line.text, "tab").slice(2) : [];
    if (!isBlank(line.text)) parseRow(line, cells, { path, text }, { rows, problems });
  }
  const quotations = rows.map(({ line, form }) => {
    const [start, end] = line.text.split("\t", 2).map(Number);
    return { fragments: [{ start: start!, end: end! }], text: form };
  });
  const offsets = detectCounting(raw, quotations);
  const marks = rows.flatMap((row, index): RowMark[] => {
    const [range] = offsets.rangesOf(quotations[index]!.fragments) ?? [];
    const found = range ? offsets.textOf([range]) : "";
    if (range && sameText(found, row.form)) return [{ type: row.type, fragments: [range], row }];
    const message = `These offsets give ${quote(found)}, but the row says ${quote(row.form)}.`;
    problems.push({
      path,
      range: rangeOfLine(row.line),
      severity: "error",
      code: "offset-mismatch",
      message,
      fixes: [],
      skipped: true,
    });
    return [];
  });
  refuseDeepNesting(marks.map(({ fragments: [{ from, to }] }) => ({ start: from, end: to })));
  const prose = markProse(raw.text, marks);
  const origin = originOf(textPath);
  const id = `${origin.topic}/${origin.language}/${stemOf(path)}`;
  const documents = [{ id, sentences: prose.sentences, prose: raw.text, origin }];

  function plan(changes: readonly Change[]): EditPlan {
    const { steps, refused } = netChanges(changes, documents, objectionToType);
    const edits: TextEdit[] = [];
    const deleted: Line[] = [];
    const appended: string[] = [];
    for (const { at, before, after } of steps) {
      const oldRows = before ? prose.marksOf(at.sentenceIndex, before).map(({ row }) => row) : [];
      if (!after) {
        deleted.push(...oldRows.map(({ line }) => line));
        continue;
      }
      const range = rangeOf(sentenceAt(documents, at)!, after);
      const { start, end } = offsets.stated(range);
      const mention = newMention(offsets.textOf([range]), after.type);
      if (!before) appended.push(`${start}\t${end}\t${formatRow(mention)}`);
      for (const { line, formRange, typeRange } of oldRows) {
        if (after.type !== before!.type) edits.push({ range: typeRange, newText: after.type });
        if (sameSpan(after, before!)) continue;
        edits.push({ range: { from: line.from, to: formRange.to }, newText: `${start}\t${end}\t${mention.form}` });
      }
    }
    return { edits: sortEdits([...edits, ...editLines(text, deleted, appended)]), refused, warnings: [] };
  }

  return {
    format: "bsnlp",
    textPath,
    annotationPath: path,
    documents,
    problems,
    assumed: "BSNLP with offsets (SlavicNER)",
    ...rowAccess(rows, prose),
    plan,
  };
}
