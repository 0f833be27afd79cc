/** Turns what the user does with a group into verdicts for the server. */
import type { Entity, MentionView, Target, Verdict } from "../../../server/src/protocol/reviewPanel";
import { crosses, sameEntity, sameSpan } from "../../../server/src/protocol/spans";

export function idOf({ path, at, entity }: Target): string {
  return JSON.stringify([path, at.documentIndex, at.sentenceIndex, entity.start, entity.end]);
}

export function decided(mentions: readonly MentionView[], verdict: Verdict["verdict"]): Verdict[] {
  return mentions.map(({ target }) => ({ ...target, verdict }));
}

/** Rejects the suggestion and accepts the entity in its place, so that the ranking learns from both. */
function replaced({ target }: MentionView, entity: Entity): Verdict[] {
  if (sameEntity(entity, target.entity)) return [{ ...target, verdict: "accept" }];
  return [
    { ...target, verdict: "reject" },
    { ...target, entity, verdict: "accept", added: true },
  ];
}

export function retyped(mentions: readonly MentionView[], type: string): Verdict[] {
  return mentions.flatMap((mention) => replaced(mention, { ...mention.target.entity, type }));
}

/** The same move of the boundaries in each mention where it gives the same words as it does in `model`. */
export function resized(mentions: readonly MentionView[], model: MentionView, to: Entity): Verdict[] {
  const [startBy, endBy] = [to.start - model.target.entity.start, to.end - model.target.entity.end];
  return [...new Set([model, ...mentions])].flatMap((mention) => {
    const { start, end } = mention.target.entity;
    const entity = { start: start + startBy, end: end + endBy, type: to.type };
    return wordsOf(mention, entity) === wordsOf(model, to) && !flawIn(mention, entity) ? replaced(mention, entity) : [];
  });
}

/** Moves either boundary by some tokens, within the excerpt and never past the other boundary. */
export function nudged({ excerpt }: MentionView, entity: Entity, startBy: number, endBy: number): Entity {
  const [start, end] = [entity.start + startBy, entity.end + endBy];
  const fits = excerpt.firstToken <= start && start < end && end <= excerpt.firstToken + excerpt.tokens.length;
  return fits ? { ...entity, start, end } : entity;
}

/** Why the span cannot be an entity of this sentence. */
export function flawIn({ excerpt }: MentionView, span: Entity): string | undefined {
  for (const label of excerpt.labels) {
    if (sameSpan(label, span)) return `That is labelled ${label.type} already.`;
    if (crosses(label, span)) return `That crosses the boundary of a ${label.type}.`;
  }
  return undefined;
}

export function wordsOf({ excerpt: { tokens, firstToken } }: MentionView, { start, end }: Entity): string {
  return tokens.slice(Math.max(0, start - firstToken), end - firstToken).join(" ");
}
