import { sameEntity } from "../../corpus/span";
import { undo } from "../../editing/inverse";
import { checksumOf, editsSchema } from "../../editing/reversal";
import { projectFiles } from "../../config/projectFiles";
import { applyEdits } from "../../formats/text";
import { nameOf, textOf, type PlacedEntity } from "../../project/places";
import type { Cursor } from "../cursor";
import { offerNestingRule } from "../nestingRules";
import type { Service } from "../service";
import { chooseMention, chooseType, cursorFrom, mentionFrom, ruling, type Command } from "./arguments";

export const accept: Command = async (service, location, reference) => {
  const cursor = cursorFrom(service, location);
  const mention = await suggestionAt(service, cursor, reference);
  // A key that is held down sends the same accept twice.
  if (!cursor.view.entitiesIn(mention).some((label) => sameEntity(label, mention.entity)))
    await acceptMention(service, mention);
};

export const acceptAs: Command = async (service, location, reference, given) => {
  const cursor = cursorFrom(service, location);
  const mention = await suggestionAt(service, cursor, reference);
  const type = await chooseType(service, cursor, `Accept "${textOf(mention, mention.entity)}" as`, given);
  await acceptMention(service, { ...mention, entity: { ...mention.entity, type } });
};

/** Returns why the file cannot hold the entity, if only the log does. */
export async function acceptMention(service: Service, mention: PlacedEntity): Promise<string | undefined> {
  const step = { doing: `accepting ${nameOf(mention)}`, rulings: [ruling(mention, "accept")] };
  const { files } = await service.apply(mention.file.textPath, step);
  offerNestingRule(service, mention);
  return [...files.values()].flat()[0];
}

export const reject: Command = async (service, location, reference) => {
  const mention = await suggestionAt(service, cursorFrom(service, location), reference);
  await service.apply(mention.file.textPath, {
    doing: `rejecting ${nameOf(mention)}`,
    rulings: [ruling(mention, "reject")],
  });
};

/** Follows a quick fix whose edit the editor has just made. `back` reverses that edit. */
export const finishAccept: Command = async (service, location, reference, back) => {
  const cursor = cursorFrom(service, location);
  const { annotationPath, textPath } = cursor.file;
  const mention = mentionFrom(cursor, reference);
  if (!mention.sentence.entities.some((label) => sameEntity(label, mention.entity))) return;
  const [edits, after] = [editsSchema.parse(back), service.buffers.textOf(annotationPath)];
  const before = applyEdits(after, edits);
  if (annotationPath !== textPath && before === projectFiles.read(annotationPath)?.text)
    await service.documents.save(annotationPath);
  const step = { doing: `accepting ${nameOf(mention)}`, rulings: [ruling(mention, "accept")] };
  const reversal = { edits, before: checksumOf(before), after: checksumOf(after) };
  await service.writer.record(cursor.corpus.project, step, new Map([[annotationPath, reversal]]));
  offerNestingRule(service, mention);
};

export const undoLastDecision: Command = async ({ writer, project, host }) => {
  const undone = project && (await undo(writer, project));
  host.tell("info", undone === undefined ? "There is no decision to undo." : `Undid ${undone}.`);
};

export async function suggestionAt(service: Service, cursor: Cursor, reference: unknown): Promise<PlacedEntity> {
  return reference === undefined
    ? chooseMention(service, cursor.suggestions, "suggestion")
    : mentionFrom(cursor, reference);
}
