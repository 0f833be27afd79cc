import { UserError } from "../base/errors";
import type { LabelledSentence } from "../corpus/document";
import { distinctEntities, type Entity } from "../corpus/span";

/** All at once, so that two types can be swapped. Entities that become equal merge. */
export function renamed(entities: readonly Entity[], names: Readonly<Record<string, string>> = {}): Entity[] {
  return distinctEntities(
    entities.map(({ start, end, type }) => ({ start, end, type: Object.hasOwn(names, type) ? names[type]! : type })),
  );
}

export function restricted<S extends LabelledSentence>(
  sentences: readonly S[],
  types?: readonly string[],
): readonly S[] {
  if (!types) return sentences;
  return sentences.map((each) => ({ ...each, entities: each.entities.filter(({ type }) => types.includes(type)) }));
}

/** A misspelt type would silently rename nothing, or drop every prediction of the one that was meant. */
export function requireKnownTypes(wanted: readonly string[], known: readonly string[], option: string): void {
  const unknown = wanted.filter((type) => !known.includes(type));
  if (unknown.length === 0) return;
  throw new UserError(
    `${option} names ${unknown.join(", ")}, which the files do not have.`,
    `Their types are ${known.join(", ")}.`,
  );
}
