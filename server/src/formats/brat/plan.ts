import { UserError } from "../../base/errors";
import type { Document, TextRange } from "../../corpus/document";
import { sameSpan, type Entity } from "../../corpus/span";
import type { Change, EditPlan, EntityAddress, TextEdit } from "../annotatedFile";
import { flawInType, netChanges, sentenceAt } from "../changes";
import { rangeOf, type MarkedProse } from "../prose";
import { editLines, sortEdits } from "../text";
import { counted } from "../wording";
import { idsAfter, type AnnotationLine } from "./lines";
import type { References } from "./references";
import { restate, statement, type LocatedSpan, type Standoff } from "./spans";

export interface EditableStandoff extends Standoff {
  readonly documents: readonly Document[];
  readonly prose: MarkedProse<LocatedSpan>;
  readonly references: References;
  readonly eventTypes: ReadonlySet<string>;
}

/** New entities are appended. A changed one keeps its line and its id, and so its relations. */
export function planStandoff(changes: readonly Change[], file: EditableStandoff): EditPlan {
  const { steps, refused } = netChanges(changes, file.documents, (type) =>
    file.eventTypes.has(type) ? `annotation.conf declares ${type} as an event, not an entity.` : flawInType(type),
  );
  const nextId = idsAfter(file.text, "T");
  const edits: TextEdit[] = [];
  const appended: string[] = [];
  const deleted: AnnotationLine[] = [];
  for (const { at, before, after } of steps) {
    const rangeIn = (entity: Entity): TextRange => rangeOf(sentenceAt(file.documents, at)!, entity);
    if (!before) appended.push(`${nextId()}\t${after!.type} ${statement([rangeIn(after!)], file.offsets)}`);
    for (const { annotation } of before ? file.prose.marksOf(at.sentenceIndex, before) : []) {
      if (!after) deleted.push(annotation);
      if (after && after.type !== before!.type) edits.push({ range: annotation.type, newText: after.type });
      if (after && !sameSpan(after, before!)) edits.push(...restate(annotation, [rangeIn(after)], file.offsets));
    }
  }
  const deletion = file.references.deleting(deleted);
  return {
    edits: sortEdits([...edits, ...deletion.edits, ...editLines(file.text, deletion.lines, appended)]),
    refused,
    warnings: deletion.dependents.length > 0 ? [describeLoss(deletion.dependents)] : [],
  };
}

export function planStandoffRange(
  range: TextRange,
  type: string,
  resized: EntityAddress | undefined,
  file: EditableStandoff,
): EditPlan {
  const flaw =
    flawInType(type) ?? (/[^\s\p{C}]/u.test(file.offsets.textOf([range])) ? undefined : "The selection is blank.");
  if (flaw) throw new UserError(flaw, "Select some text and choose a type.");
  if (resized) {
    const marks = file.prose.marksOf(resized.at.sentenceIndex, resized.entity);
    if (marks.length === 0) throw new UserError("The entity is no longer in the file.", "Try again.");
    const edits = marks.flatMap(({ annotation }) => [
      ...(type === annotation.type.text ? [] : [{ range: annotation.type, newText: type }]),
      ...restate(annotation, [range], file.offsets),
    ]);
    return { edits, refused: [], warnings: [] };
  }
  const line = `${idsAfter(file.text, "T")()}\t${type} ${statement([range], file.offsets)}`;
  return { edits: editLines(file.text, [], [line]), refused: [], warnings: [] };
}

function describeLoss(dependents: readonly AnnotationLine[]): string {
  const names = dependents.slice(0, 5).map(({ id, type }) => `${id.text} (${type.text})`);
  const more = dependents.length > names.length ? ", …" : "";
  return `This also deletes or changes ${counted(dependents.length, "annotation")} that would refer to nothing: ${names.join(", ")}${more}.`;
}
