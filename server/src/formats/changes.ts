import type { Document, Sentence, SentenceAddress } from "../corpus/document";
import { entityKey, sameEntity, type Entity } from "../corpus/span";
import type { AnnotatedFile, Change, EditPlan, FormatName } from "./annotatedFile";
import { quote } from "./wording";

export function holdingNone(changes: readonly Change[], reason: string): EditPlan {
  return { edits: [], refused: changes.map((change) => ({ change, reason })), warnings: [] };
}

/** A file that takes no edits, for the reason given. */
export function readOnlyFile(format: FormatName, path: string, documents: Document[], reason: string): AnnotatedFile {
  return {
    format,
    textPath: path,
    annotationPath: path,
    documents,
    problems: [],
    assumed: "",
    declaredTypes: new Map(),
    annotationRanges: () => [],
    plan: (changes) => holdingNone(changes, reason),
  };
}

/** The entity that a change leaves behind, if any. */
export function entityAfter(change: Change): Entity | undefined {
  return change.kind === "add" ? change.entity : change.kind === "replace" ? change.by : undefined;
}

export function sentenceAt(documents: readonly Document[], at: SentenceAddress): Sentence | undefined {
  return documents[at.documentIndex]?.sentences[at.sentenceIndex];
}

/** Why no format could make this change, if that is so. Some can hold a type of several words. */
export function flawIn(change: Change, documents: readonly Document[]): string | undefined {
  const sentence = sentenceAt(documents, change.at);
  if (!sentence) return "The sentence is no longer in the file.";
  if (change.kind !== "add" && !sentence.entities.some((entity) => sameEntity(entity, change.entity))) {
    return "The entity is not in the file.";
  }
  const entity = entityAfter(change);
  if (!entity) return undefined;
  const fits = entity.start >= 0 && entity.start < entity.end && entity.end <= sentence.tokens.length;
  return fits ? flawInType(entity.type.replace(/(?<=\S) (?=\S)/g, "_")) : "The span does not lie within its sentence.";
}

/** Why this is not a type that every format can hold. */
export function flawInType(type: string): string | undefined {
  return /^[^\s|\p{C}]+$/u.test(type) ? undefined : `${quote(type)} cannot be a type: use no spaces and no "|".`;
}

/** What happens to one line of a standoff file: it appears, changes or goes. */
export interface Step {
  readonly change: Change;
  readonly at: SentenceAddress;
  readonly before: Entity | undefined;
  readonly after: Entity | undefined;
}

/** Sorts out the changes that cannot be made, and drops those that repeat another or the file. */
export function netChanges(
  changes: readonly Change[],
  documents: readonly Document[],
  objectionTo: (type: string) => string | undefined,
): { steps: Step[]; refused: { change: Change; reason: string }[] } {
  const keyOf = ({ at }: Change, entity: Entity): string =>
    `${at.documentIndex}:${at.sentenceIndex}:${entityKey(entity)}`;
  const refused: { change: Change; reason: string }[] = [];
  const possible = changes.filter((change) => {
    const after = entityAfter(change);
    const reason = flawIn(change, documents) ?? (after && objectionTo(after.type));
    if (reason) refused.push({ change, reason });
    return !reason;
  });
  const leaving = new Set(possible.flatMap((change) => (change.kind === "add" ? [] : keyOf(change, change.entity))));
  const [left, arrived] = [new Set<string>(), new Set<string>()];
  const isFirst = (seen: Set<string>, key: string): boolean => !seen.has(key) && !!seen.add(key);

  const steps = possible.flatMap((change) => {
    const wanted = entityAfter(change);
    const stays = (entity: Entity): boolean =>
      !leaving.has(keyOf(change, entity)) &&
      sentenceAt(documents, change.at)!.entities.some((e) => sameEntity(e, entity));
    const before = change.kind !== "add" && isFirst(left, keyOf(change, change.entity)) ? change.entity : undefined;
    const after = wanted && !stays(wanted) && isFirst(arrived, keyOf(change, wanted)) ? wanted : undefined;
    return before || after ? { change, at: change.at, before, after } : [];
  });
  return { steps, refused };
}
