import { firstIndexWhere, groupBy } from "../../base/collections";
import type { Document, TextRange } from "../../corpus/document";
import { contains, sameSpan } from "../../corpus/span";
import type { Change, EditPlan, TextEdit } from "../annotatedFile";
import { netChanges, sentenceAt, type Step } from "../changes";
import { rangeOf, type MarkedProse } from "../prose";
import { editLines, insertion, lineEndOf, sortEdits } from "../text";
import { counted } from "../wording";
import { formKey, isLowerCaseList, matchForms, type Matching } from "./matching";
import { BSNLP_TYPES, formatRow, newMention, type NameForm, type Row } from "./rows";

export interface RowMark {
  readonly type: string;
  readonly fragments: readonly [TextRange];
  readonly row: Row;
}

export interface EditableList {
  readonly text: string;
  readonly rows: readonly Row[];
  readonly raw: string;
  readonly tokens: readonly TextRange[];
  readonly marks: readonly RowMark[];
  readonly documents: readonly Document[];
  readonly prose: MarkedProse<RowMark>;
}

/** A change in terms of rows. */
interface RowStep extends Step {
  readonly oldRows: readonly Row[];
  readonly mention?: NameForm;
  readonly range?: TextRange;
}

export function objectionToType(type: string): string | undefined {
  return BSNLP_TYPES.includes(type) ? undefined : `BSNLP has only the types ${BSNLP_TYPES.join(", ")}.`;
}

/** A row labels every occurrence of its form and none inside a longer one, so each plan is checked by matching again. */
export function planList(changes: readonly Change[], file: EditableList): EditPlan {
  const { steps, refused } = netChanges(changes, file.documents, objectionToType);
  const rowsByForm = groupBy(file.rows, (row) => formKey(row.form));
  const isLowerCased = isLowerCaseList(file.rows);
  let rowSteps = steps.flatMap((step) => {
    const rowStep = inRows(step, file, rowsByForm, isLowerCased);
    if (!rowStep) refused.push({ change: step.change, reason: "BSNLP cannot hold an entity inside another." });
    return rowStep ?? [];
  });
  while (rowSteps.length > 0) {
    const matches = matchesAfter(rowSteps, file);
    const labels = new Set(matches.map(({ range, mention }) => keyOf(range, mention.type)));
    const covering = coveringLabels(rowSteps, matches, labels, file);
    if (covering.size > 0) {
      const reason = "BSNLP cannot hold an entity around another: its row would take the inner one's label away.";
      for (const { change } of covering) refused.push({ change, reason });
      rowSteps = rowSteps.filter((step) => !covering.has(step));
      continue;
    }
    const failed = new Set(
      rowSteps.filter(({ mention, range }) => mention && !labels.has(keyOf(range!, mention.type))),
    );
    if (failed.size === 0)
      return { edits: editsFor(rowSteps, file), refused, warnings: sideEffects(rowSteps, labels, file) };
    const reason = "BSNLP cannot hold it: another listed form covers these words.";
    for (const { change } of failed) refused.push({ change, reason });
    rowSteps = rowSteps.filter((step) => !failed.has(step));
  }
  return { edits: [], refused, warnings: [] };
}

function inRows(
  step: Step,
  file: EditableList,
  rowsByForm: Map<string, Row[]>,
  isLowerCased: boolean,
): RowStep | undefined {
  const { at, before, after } = step;
  const sentence = sentenceAt(file.documents, at)!;
  const oldRow = before && file.prose.marksOf(at.sentenceIndex, before)[0]!.row;
  const oldRows = oldRow ? rowsByForm.get(formKey(oldRow.form))! : [];
  if (!after) return { ...step, oldRows };
  if (!before && sentence.entities.some((entity) => contains(entity, after))) return undefined;
  const range = rangeOf(sentence, after);
  const spelling = file.raw.slice(range.from, range.to);
  const fresh = newMention(isLowerCased ? spelling.toLowerCase() : spelling, after.type);
  const form = oldRow && sameSpan(before, after) ? oldRow.form : fresh.form;
  return { ...step, oldRows, range, mention: { ...(oldRow ?? fresh), form, type: after.type } };
}

/** For each row that goes or changes, what takes its place. */
function replacements(steps: readonly RowStep[]): Map<Row, NameForm | undefined> {
  return new Map(steps.flatMap(({ oldRows, mention }) => oldRows.map((row) => [row, mention] as const)));
}

function additions(steps: readonly RowStep[]): NameForm[] {
  const added = steps.filter((step) => !step.before).map((step) => step.mention!);
  return [...groupBy(added, ({ form }) => formKey(form)).values()].map(([first]) => first!);
}

function keyOf({ from, to }: TextRange, type: string): string {
  return `${from}:${to}:${type}`;
}

type Matches = Matching<NameForm>["matches"];

function matchesAfter(steps: readonly RowStep[], { rows, raw, tokens }: EditableList): Matches {
  const replaced = replacements(steps);
  const mentions = [
    ...rows.flatMap((row) => (replaced.has(row) ? (replaced.get(row) ?? []) : row)),
    ...additions(steps),
  ];
  return matchForms(raw, tokens, mentions).matches;
}

/** The steps whose forms would displace the label of a row that stays, here or wherever else they occur. */
function coveringLabels(
  steps: readonly RowStep[],
  matches: Matches,
  labels: ReadonlySet<string>,
  { marks }: EditableList,
): Set<RowStep> {
  const replaced = replacements(steps);
  const lost = marks.filter(({ row, type, fragments }) => !replaced.has(row) && !labels.has(keyOf(fragments[0], type)));
  const forms = lost.flatMap(({ fragments: [{ from, to }] }) =>
    matches.filter(({ range }) => range.from < to && from < range.to).map(({ mention }) => formKey(mention.form)),
  );
  return new Set(steps.filter(({ mention }) => mention && forms.includes(formKey(mention.form))));
}

function sideEffects(steps: readonly RowStep[], after: ReadonlySet<string>, file: EditableList): string[] {
  const before = new Set(file.marks.map(({ fragments, type }) => keyOf(fragments[0], type)));
  const gained = [...after].filter((key) => !before.has(key)).length - steps.filter((step) => step.after).length;
  const lost = [...before].filter((key) => !after.has(key)).length - steps.filter((step) => step.before).length;
  const effects = [
    gained > 0 && `labels ${counted(gained, "other mention")}`,
    lost > 0 && `takes the present label from ${counted(lost, "other mention")}`,
  ].filter(Boolean);
  if (effects.length === 0) return [];
  return [`A BSNLP row stands for its form throughout the document, so this also ${effects.join(" and ")}.`];
}

function editsFor(steps: readonly RowStep[], { text, rows }: EditableList): TextEdit[] {
  const replaced = replacements(steps);
  const edits = [...replaced].flatMap(([row, mention]) => [
    ...(mention && mention.form !== row.form ? [{ range: row.formRange, newText: mention.form }] : []),
    ...(mention && mention.type !== row.type ? [{ range: row.typeRange, newText: mention.type }] : []),
  ]);
  const deleted = [...replaced].flatMap(([row, mention]) => (mention ? [] : row.line));

  const kept = rows.filter((row) => !replaced.has(row) || replaced.get(row));
  const isSorted = kept.every((row, index) => index === 0 || kept[index - 1]!.form <= row.form);
  const appended: string[] = [];
  for (const mention of additions(steps).sort((a, b) => (a.form < b.form ? -1 : 1))) {
    const next = isSorted ? kept[firstIndexWhere(kept.length, (index) => kept[index]!.form > mention.form)] : undefined;
    if (next) edits.push(insertion(next.line.from, formatRow(mention) + lineEndOf(text)));
    else appended.push(formatRow(mention));
  }
  return sortEdits([...edits, ...editLines(text, deleted, appended)]);
}
