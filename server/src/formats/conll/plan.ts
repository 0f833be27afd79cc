import { groupBy } from "../../base/collections";
import type { Document } from "../../corpus/document";
import { distinctEntities, entityKey, sameEntity, sameSpan } from "../../corpus/span";
import type { Change, EditPlan, LayerOrder, ReadOptions, TextEdit } from "../annotatedFile";
import { entityAfter, flawIn, holdingNone, sentenceAt } from "../changes";
import { labelsOf } from "./block";
import { limits } from "../limits";
import { sortEdits } from "../text";
import { counted, quote } from "../wording";
import { separatorSigns } from "./cells";
import { addLayered, removeLayered } from "./layers";
import type { Layout } from "./layout";
import type { Labels, Layered, Spelling } from "./notation";
import { relabel } from "./rows";
import type { ColumnSentence } from "./sentence";

/** The conventions of a column file, which every edit follows. */
export interface Conventions {
  readonly layout: Layout;
  readonly spelling: Spelling;
  readonly order: LayerOrder;
  readonly nesting: ReadOptions["nesting"];
}

export function planColumns(documents: readonly Document[], changes: readonly Change[], file: Conventions): EditPlan {
  const { labelColumns, notation } = file.layout;
  if (labelColumns.length === 0) return holdingNone(changes, "The file has no column of entity tags.");
  if (!notation.encode) return holdingNone(changes, `Nestling reads ${notation.name} but does not write them.`);

  const edits: TextEdit[] = [];
  const refused: { change: Change; reason: string }[] = [];
  for (const group of groupBy(changes, ({ at }) => `${at.documentIndex}:${at.sentenceIndex}`).values()) {
    const sentence = sentenceAt(documents, group[0]!.at) as ColumnSentence;
    let state: State | undefined;
    // Removals go first, since they may free the layer that an addition needs.
    for (const change of group.toSorted((a, b) => Number(a.kind !== "remove") - Number(b.kind !== "remove"))) {
      const result =
        flawIn(change, documents) ?? unspellable(change, file) ?? apply(change, state?.entities, sentence, file);
      if (typeof result === "string") refused.push({ change, reason: result });
      else state = result;
    }
    if (state) for (const edit of editsFor(sentence, state.labels, file.layout)) edits.push(edit);
  }
  return { edits: sortEdits(edits), refused, warnings: [] };
}

/** Why the file's style cannot spell the type, if it would be cut at a separator or read back as something else. */
function unspellable(change: Change, { layout }: Conventions): string | undefined {
  const type = entityAfter(change)?.type ?? "";
  const isListed = layout.arrangement !== "rows" || layout.separator === "space";
  const isCut = type.includes(" ")
    ? isListed && !isLastWithWords(type, layout)
    : type.includes(separatorSigns[layout.separator]) && !layout.isQuoted;
  return isCut || (layout.isQuoted && type.includes('"'))
    ? `${quote(type)} cannot be a type in this file, whose cells it would break.`
    : undefined;
}

function isLastWithWords(
  type: string,
  { arrangement, labelColumns, width, notation, attribute, style }: Layout,
): boolean {
  const isPlain =
    arrangement === "rows" && notation.name === "tags" && attribute === undefined && style.form === "prefix";
  return isPlain && labelColumns.length === 1 && labelColumns[0] === width - 1 && /^\S+(?: \p{L}{2,})+$/u.test(type);
}

interface State {
  readonly entities: readonly Layered[];
  readonly labels: Labels;
}

/** The sentence after one more change, or why the file cannot hold it. */
function apply(
  change: Change,
  soFar: readonly Layered[] | undefined,
  sentence: ColumnSentence,
  file: Conventions,
): State | string {
  const before = soFar ?? sentence.decoded.layered;
  const entities = changed(before, change, file.order);
  const { capacity, reason } = capacityOf(file);
  const overflow = (all: readonly Layered[]): number => all.filter((entity) => entity.layer >= capacity).length;
  if (overflow(entities) > overflow(before)) return reason;

  const labels = rewrite(sentence, entities, file);
  if (!labels) return `This file's ${file.layout.notation.name} cannot keep the entity apart from its neighbours.`;
  const touchesDamage = sentence.decoded.rows.damaged.some((index) =>
    labels.some((column, c) => column[index] !== sentence.decoded.rows.tokenLabels[index]![c]),
  );
  return touchesDamage ? "A line of this entity has a missing or malformed tag. Mend it first." : { entities, labels };
}

function changed(entities: readonly Layered[], change: Change, order: LayerOrder): readonly Layered[] {
  const added = entityAfter(change);
  const isThere = (): boolean => entities.some((entity) => sameEntity(entity, added!));
  if (change.kind === "replace" && sameSpan(change.entity, change.by) && !isThere()) {
    return entities.map((entity) => (sameEntity(entity, change.entity) ? { ...entity, type: change.by.type } : entity));
  }
  while (change.kind !== "add") {
    const old = entities.findLast((entity) => sameEntity(entity, change.entity));
    if (!old) break;
    entities = removeLayered(entities, old, order);
  }
  return added && !isThere() ? addLayered(entities, added, order) : entities;
}

function capacityOf({ layout, nesting }: Conventions): { capacity: number; reason: string } {
  const { labelColumns } = layout;
  const columns = labelColumns.length;
  if (nesting === "decisions") return { capacity: 1, reason: "Inner entities are set to go to the decisions file." };
  if (layout.attribute !== undefined && layout.style.joiner === "|") {
    return { capacity: 1, reason: `${layout.attribute}= holds one tag per token.` };
  }
  if (layout.separator === "pipe" && layout.style.joiner === "|" && labelColumns.at(-1) !== layout.width - 1) {
    return { capacity: columns, reason: "A pipe between two tags would start another column." };
  }
  if (layout.notation.name === "tags" && (columns > 1 || nesting === "column")) {
    return { capacity: columns, reason: `The file has ${counted(columns, "column")} of tags, and this needs another.` };
  }
  return { capacity: limits.nestingDepth, reason: `At most ${limits.nestingDepth} entities may lie on one token.` };
}

/** Labels that read back as `entities`, keeping as many of the present ones as that allows, even irregular ones. */
function rewrite(sentence: ColumnSentence, entities: readonly Layered[], file: Conventions): Labels | undefined {
  const { rows, layered } = sentence.decoded;
  const { notation } = file.layout;
  const before = notation.encode!(layered, rows.tokens.length, file.spelling);
  const after = notation.encode!(entities, rows.tokens.length, file.spelling);
  const keysOf = (all: readonly Layered[]): string => distinctEntities(all).map(entityKey).join(" ");
  const differs = (column: number, index: number): boolean => before[column]![index] !== after[column]![index];

  const attempts = [
    differs,
    (column: number, index: number) => [-1, 0, 1].some((step) => differs(column, index + step)),
    () => true,
  ];
  for (const takesNew of attempts) {
    const labels = labelsOf(rows).map((old, column) =>
      old.map((label, index) => {
        const keepsDamage = label === "" && !differs(column, index);
        return takesNew(column, index) && !keepsDamage ? after[column]![index]! : label;
      }),
    );
    const readsBack = labels.every((column) => column.every((label) => notation.accepts(label, file.spelling.style)));
    if (readsBack && keysOf(notation.decode(labels, file.spelling).entities) === keysOf(entities)) return labels;
  }
  return undefined;
}

function editsFor(sentence: ColumnSentence, labels: Labels, layout: Layout): TextEdit[] {
  return labels.flatMap((column, c) =>
    column.flatMap((label, index) =>
      label === sentence.decoded.rows.tokenLabels[index]![c]
        ? []
        : relabel(sentence.cellsAt(index)[layout.labelColumns[c]!]!, label, layout),
    ),
  );
}
