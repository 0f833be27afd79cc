import { uniformInt } from "pure-rand/distribution/uniformInt";
import type { RandomGenerator } from "pure-rand/types/RandomGenerator";
import type { LabelledSentence } from "../corpus/document";
import { outermost } from "../corpus/nesting";
import { widthOf } from "../corpus/span";
import { auditKey, type AuditItem } from "../review/audit";

/** The outermost entities of several words, which are all that can have an entity inside. */
export function auditable(sentences: readonly (LabelledSentence & { readonly path: string })[]): AuditItem[] {
  return sentences.flatMap(({ path, tokens, entities }) =>
    outermost(entities)
      .filter((entity) => widthOf(entity) > 1)
      .map(({ start, end, type }) => ({ path, tokens, outer: { start, end, type } })),
  );
}

/** Up to `count` of the pool, at random and without replacement, leaving out those that were drawn before. */
export function draw(
  pool: readonly AuditItem[],
  drawn: readonly AuditItem[],
  count: number,
  random: RandomGenerator,
): AuditItem[] {
  const taken = new Set(drawn.map(auditKey));
  const left = [...pool];
  const fresh: AuditItem[] = [];
  while (fresh.length < count && left.length > 0) {
    const item = left.splice(uniformInt(random, 0, left.length - 1), 1)[0]!;
    if (!taken.has(auditKey(item))) fresh.push(item);
    taken.add(auditKey(item));
  }
  return fresh;
}
