import { isWithin } from "../../corpus/nesting";
import { sameEntity } from "../../corpus/span";
import type { EditPlan } from "../../formats/annotatedFile";
import { diskFiles } from "../../formats/files";
import type { Cursor } from "../cursor";
import { fingerprintOf } from "../editing/history";
import type { Mention } from "../places";
import type { Service } from "../service";
import { chooseMention, cursorFrom, mentionFrom, referenceTo, type Command } from "./arguments";
import { addColumnTo, lacksInnerColumn } from "./nesting";

export const accept: Command = async (service, location, reference) => {
  const cursor = cursorFrom(service, location);
  const mention = await suggestionAt(service, cursor, reference);
  // A key that is held down sends the same accept twice.
  if (mention.sentence.entities.some((label) => sameEntity(label, mention.entity))) return;
  await acceptAt(service, cursor, mention);
};

/** Also sees to what a corpus needs for its first inner entity: a column of its own, or a rule in annotation.conf. */
export async function acceptAt(service: Service, cursor: Cursor, mention: Mention): Promise<EditPlan> {
  if (lacksInnerColumn(cursor) && isWithin(mention.entity, mention.sentence.entities)) {
    await addColumnTo(service, cursor);
    mention = mentionFrom(cursorFrom(service, cursor.location), referenceTo(mention));
  }
  const plan = await service.decider.accept(mention);
  service.nestingRules.offerFor(mention);
  return plan;
}

export const reject: Command = async (service, location, reference) => {
  service.decider.record(await suggestionAt(service, cursorFrom(service, location), reference), "reject");
};

/** Follows a quick fix whose edit the editor has just made. `plannedOn` fingerprints the partner before that edit. */
export const finishAccept: Command = async (service, location, reference, plannedOn) => {
  const cursor = cursorFrom(service, location);
  const { annotationPath } = cursor.file;
  const hadNoUnsavedChanges = plannedOn && plannedOn === fingerprintOf(diskFiles.read(annotationPath)?.text ?? "");
  if (hadNoUnsavedChanges) await service.host.save(service.workspace.buffers.uriOf(annotationPath));
  const mention = mentionFrom(cursor, reference);
  service.decider.record(mention, "accept", { inCorpus: true });
  service.nestingRules.offerFor(mention);
};

export const undoLastDecision: Command = async (service) => {
  const undone = await service.decider.undo(service.project);
  service.host.tell("info", undone === undefined ? "There is no decision to undo." : `Undid ${undone}.`);
};

export async function suggestionAt(service: Service, cursor: Cursor, reference: unknown): Promise<Mention> {
  return reference === undefined
    ? chooseMention(service, cursor.suggestions, "suggestion")
    : mentionFrom(cursor, reference);
}
