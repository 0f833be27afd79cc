/** A question with what it is about, and the rulings that an answer to it means. */
import { z } from "zod";
import { UserError } from "../base/errors";
import { hasEntity, crosses, distinctEntities, isStrictlyInside, sameSpan, type Entity } from "../corpus/span";
import { entitySchema, type BlindDraw } from "../decisions/lines";
import { entityOf } from "../decisions/settle";
import type { Ruling, Target } from "../editing/step";
import { provenanceOf, wasRejectedOnSight } from "../project/labels";
import type { Proposed, QuestionKind, Side } from "../protocol/questions";
import { shifted } from "../ranking/outerText";
import { isOpen as isUndecided, type Suggestion } from "../ranking/ranker";
import type { Mention } from "./outerEntities";
import type { Suggester } from "./suggester";

export interface Asked {
  /** The same whenever the same thing is asked. */
  readonly key: string;
  readonly kind: QuestionKind;
  readonly mentions: number;
  readonly examples: readonly (Mention & { readonly proposed: readonly Proposed[] })[];
  readonly pattern?: string;
  readonly sides?: readonly Side[];
  readonly evidence?: readonly string[];
  /** @throws UserError for an answer that does not fit the question. */
  rulingsFor(answer: unknown): Ruling[];
}

export function parseAnswer<T>(schema: z.ZodType<T>, answer: unknown, form: string): T {
  const { data, error } = schema.safeParse(answer);
  if (!error) return data;
  throw new UserError(
    `The answer is not valid at "${error.issues[0]!.path.join(".")}": ${error.issues[0]!.message}.`,
    `Give ${form}.`,
  );
}

export function innerFrom(answer: unknown, { outer }: Mention): Entity[] {
  const form = '"inner", a list of { "start", "end", "type" }';
  const { inner } = parseAnswer(z.object({ inner: z.array(entitySchema) }), answer, form);
  if (inner.some(({ type }) => type === "O")) throw new UserError('"O" is no type.', "Leave out what is no entity.");
  const stray = inner.find((entity) => entity.start >= entity.end || !isStrictlyInside(entity, outer));
  if (!stray) return distinctEntities(inner);
  throw new UserError(
    `Tokens ${stray.start} to ${stray.end} are not strictly inside the outer entity, which has ${outer.start} to ${outer.end}.`,
    "Count the example's own tokens, and let the end be exclusive.",
  );
}

export function targetOf({ sentence: { path, at, tokens } }: Pick<Mention, "sentence">, entity: Entity): Target {
  return { path, at, tokens, entity: entityOf(entity) };
}

export function labelsInside({ sentence, outer }: Mention): Entity[] {
  return sentence.labels.entities.filter((label) => isStrictlyInside(label, outer));
}

export function suggestedIn({ sentence, outer }: Mention, suggester: Suggester, threshold?: number): Suggestion[] {
  return suggester.suggest(sentence.labels, { threshold }).filter((each) => isStrictlyInside(each, outer));
}

/**
 * Says that `inner` is all that lies inside the first mention, which was read, and inside the others, which were not.
 * Nothing that the corpus came with, or that somebody decided by reading it, is changed unseen.
 */
export function completing(
  [read, ...others]: readonly [Mention, ...Mention[]],
  inner: readonly Entity[],
  blind?: { readonly draw: BlindDraw; readonly author: string },
): Ruling[] {
  const rulings = (mention: Mention, isRemovable: (label: Entity) => boolean, more: Partial<Ruling>): Ruling[] => {
    const wanted = inner.map((entity) => shifted(entity, mention.outer.start - read.outer.start));
    const labels = labelsInside(mention);
    const removed = labels.filter((label) => !hasEntity(wanted, label) && isRemovable(label));
    return [
      ...removed.map((label): Ruling => ({ ...targetOf(mention, label), verdict: "reject", ...more })),
      ...wanted
        .filter((each) => !hasEntity(labels, each))
        .map((each): Ruling => ({ ...targetOf(mention, each), verdict: "accept", ...more })),
      { ...targetOf(mention, mention.outer), verdict: "complete", inner: wanted, ...more },
    ];
  };
  const agrees = (mention: Mention): boolean => {
    const { labels } = mention.sentence;
    const wanted = inner.map((entity) => shifted(entity, mention.outer.start - read.outer.start));
    return (
      !wanted.some((entity) => wasRejectedOnSight(entity, labels)) &&
      labelsInside(mention).every((label) => hasEntity(wanted, label) || provenanceOf(label, labels) === "bulk")
    );
  };
  // A blind answer did not see the labels, so it removes only those that nobody read, and its author's own.
  const { decisions } = read.sentence.labels;
  const mayRemove = (label: Entity): boolean =>
    !blind ||
    (provenanceOf(label, read.sentence.labels) !== "original" &&
      decisions.every(
        (each) => each.inBulk || each.author === blind.author || !hasEntity([each, ...(each.inner ?? [])], label),
      ));
  const own = rulings(read, mayRemove, { unaware: blind !== undefined });
  return [
    ...own.with(-1, { ...own.at(-1)!, blind: blind?.draw }),
    ...others.filter(agrees).flatMap((mention) => rulings(mention, () => true, { inBulk: true })),
  ];
}

/** Accepts or rejects one span as one type, in those of the mentions where it is still open. It counts from their first word. */
export function deciding(mentions: readonly Mention[], span: Entity, accept: boolean, read?: Mention): Ruling[] {
  return mentions.flatMap((mention) => {
    const entity = shifted(span, mention.outer.start);
    const { labels } = mention.sentence;
    if (
      !isUndecided(entity, labels) ||
      labels.entities.some((label) => sameSpan(label, entity) || crosses(label, entity))
    )
      return [];
    return [
      {
        ...targetOf(mention, entity),
        verdict: accept ? "accept" : "reject",
        inBulk: mention !== read,
        typeOnly: !accept,
      },
    ];
  });
}
