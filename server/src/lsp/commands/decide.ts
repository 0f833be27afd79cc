import { sameEntity } from "../../corpus/span";
import type { Cursor } from "../cursor";
import { fingerprintOf } from "../editing/history";
import { diskFiles } from "../../formats/files";
import type { Mention } from "../places";
import type { Service } from "../service";
import { chooseMention, cursorFrom, mentionFrom, type Command } from "./arguments";

export const accept: Command = async (service, location, reference) => {
  const mention = await suggestionAt(service, cursorFrom(service, location), reference);
  // A key that is held down sends the same accept twice.
  if (mention.sentence.entities.some((label) => sameEntity(label, mention.entity))) return;
  await service.decider.accept(mention);
};

export const reject: Command = async (service, location, reference) => {
  service.decider.record(await suggestionAt(service, cursorFrom(service, location), reference), "reject");
};

/** Follows a quick fix whose edit the editor has just made. `plannedOn` fingerprints the partner before that edit. */
export const finishAccept: Command = async (service, location, reference, plannedOn) => {
  const cursor = cursorFrom(service, location);
  const { annotationPath } = cursor.file;
  const hadNoUnsavedChanges = plannedOn && plannedOn === fingerprintOf(diskFiles.read(annotationPath)?.text ?? "");
  if (hadNoUnsavedChanges) await service.host.save(service.workspace.buffers.uriOf(annotationPath));
  service.decider.record(mentionFrom(cursor, reference), "accept", { inCorpus: true });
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
