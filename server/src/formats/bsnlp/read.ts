import { tokenise } from "../../corpus/tokenise";
import type { AnnotatedFile, Problem } from "../annotatedFile";
import { holdingNone } from "../changes";
import type { Pair } from "../files";
import { markProse, type MarkedProse } from "../prose";
import { editLines, lineEndOf, linesOf, rangeOfLine, type Line } from "../text";
import { quote } from "../wording";
import { originOf } from "./folders";
import { isLowerCaseList, matchForms, type Matching } from "./matching";
import { planList, type RowMark } from "./plan";
import { BSNLP_TYPES, firstLineOf, idOf, parseList, type Row } from "./rows";

const declaredTypes = new Map(BSNLP_TYPES.map((type) => [type, {}]));

/** Each search for an absent form reads the whole text. */
const MOST_SEARCHED = 100;

/** A raw file starts with its id, language, date and address. `end` is the title, where the labelled text starts. */
export function rawHeaderOf(text: string): { language: string; end: number } | undefined {
  const [, language, , address] = linesOf(text, firstLineOf(text)?.from);
  if (!language || !address || !/^[a-z]{2,3}$/i.test(language.text.trim())) return undefined;
  return { language: language.text.trim(), end: address.next };
}

/** A raw text with its list of forms. Without a list, the two paths are the same. */
export function readBsnlp(pair: Pair): AnnotatedFile {
  const { textPath, annotationPath: path } = pair;
  const [raw, text] = [pair.prose.text, pair.annotations.text];
  const header = rawHeaderOf(raw);
  const { idLine, rows, problems } = parseList(path, text);
  const tokens = tokenise(raw, header?.end ?? firstLineOf(raw)?.next);
  const matching = matchForms(raw, tokens, rows);
  const marks = matching.matches.map(({ range, mention: row }): RowMark => ({
    type: row.type,
    fragments: [range],
    row,
  }));
  const prose = markProse(raw, marks, tokens);
  const origin = originOf(textPath, header?.language);
  const id = idOf(raw);
  const documents = [
    { id: `${origin.topic}/${origin.language}/${id}`, sentences: prose.sentences, prose: raw, origin },
  ];
  const hasList = path !== textPath;
  if (hasList && idLine?.text.trim() !== id) problems.push(wrongId(path, text, idLine, id));

  return {
    format: "bsnlp",
    textPath,
    annotationPath: path,
    documents,
    problems: [...problems, ...matchingProblems(matching, path, text, raw)],
    assumed: hasList
      ? `BSNLP, forms matched as whole words${isLowerCaseList(rows) ? " in any case" : ""}`
      : "BSNLP raw text, no annotation file",
    ...rowAccess(rows, prose),
    plan: (changes) =>
      hasList && idLine
        ? planList(changes, { text, rows, raw, tokens, marks, documents, prose })
        : holdingNone(changes, `No annotation file starts with this text's id, ${quote(id)}.`),
  };
}

/** What the layouts with and without offsets have in common. */
export function rowAccess(
  rows: readonly Row[],
  prose: MarkedProse<RowMark>,
): Pick<AnnotatedFile, "declaredTypes" | "annotationRanges" | "typeRanges" | "extras"> {
  return {
    declaredTypes,
    annotationRanges: (at, entity) => prose.marksOf(at.sentenceIndex, entity).map(({ row }) => rangeOfLine(row.line)),
    typeRanges: (type) => rows.filter((row) => row.type === type).map((row) => row.typeRange),
    extras: () => ({ "lemmas with their entity ids": rows.length }),
  };
}

function wrongId(path: string, text: string, idLine: Line | undefined, id: string): Problem {
  const range = idLine ? rangeOfLine(idLine) : { from: 0, to: 0 };
  const edits = [{ range, newText: idLine ? id : id + lineEndOf(text) }];
  const message = `The first line must be the id of the raw text, ${quote(id)}. The official scorer pairs files by it.`;
  return {
    path,
    range,
    severity: "error",
    code: "wrong-id",
    message,
    fixes: [{ title: `Set the id to ${quote(id)}`, path, edits }],
  };
}

function matchingProblems(
  { absent, covered, conflicts }: Matching<Row>,
  path: string,
  text: string,
  raw: string,
): Problem[] {
  const about = (row: Row): Pick<Problem, "path" | "range" | "fixes"> => ({
    path,
    range: row.formRange,
    fixes: [{ title: "Delete the row", path, edits: editLines(text, [row.line]) }],
  });
  return [
    ...absent.map((row, index): Problem => {
      const word = index < MOST_SEARCHED ? wordAround(raw, row.form) : undefined;
      const where = word ? `occurs only as part of ${quote(word)}` : "does not occur in the text";
      const { fixes, ...place } = about(row);
      const edits = [{ range: row.formRange, newText: word ?? "" }];
      return {
        ...place,
        severity: "warning",
        code: "form-not-found",
        message: `${quote(row.form)} ${where}, so it labels nothing.`,
        fixes: word ? [{ title: `Change the form to ${quote(word)}`, path, edits }, ...fixes] : fixes,
        skipped: true,
      };
    }),
    ...covered.map((row): Problem => {
      const message = `Wherever ${quote(row.form)} occurs, another listed form covers it, so it labels nothing.`;
      return { ...about(row), severity: "info", code: "form-covered", message };
    }),
    ...conflicts.map(({ mention, first }): Problem => {
      const message = `${quote(mention.form)} is listed as ${first.type} too. Every occurrence takes that type.`;
      return { ...about(mention), severity: "warning", code: "form-with-two-types", message };
    }),
  ];
}

/** The whole words that a form is a part of, at its first occurrence. */
function wordAround(raw: string, form: string): string | undefined {
  const at = raw.indexOf(form);
  if (at < 0) return undefined;
  const before = /[\p{L}\p{M}\p{N}]*$/u.exec(raw.slice(Math.max(0, at - 40), at))![0];
  const after = /^[\p{L}\p{M}\p{N}]*/u.exec(raw.slice(at + form.length, at + form.length + 40))![0];
  return before || after ? before + form + after : undefined;
}
