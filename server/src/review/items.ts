/** What each kind of question is worth: the errors that its answer is expected to mend and prevent, for each action. */
import { sum, topBy } from "../base/collections";
import type { Assessment, OpenCandidate } from "./assessment";
import type { OuterEntity } from "./outerEntities";
import type { Pattern } from "./patterns";

export const MOST_EXAMPLES = 5;

/** A card also shows what no candidate foresaw, and is the only way to a complete entity. */
const CARD_BONUS = 1.2;
/** The share of the errors in unseen mentions that a group's answer mends. */
const UNSEEN_SHARE = 0.5;

/** Something to ask: a card, or a pattern with the candidates that it shows and those that it covers unseen. */
export type Item = {
  readonly key: string;
  readonly mends: number;
  readonly actions: number;
  readonly worth: number;
} & (
  | { readonly entity: OuterEntity }
  | { readonly pattern: Pattern; readonly shown: readonly OpenCandidate[]; readonly unseen: readonly OpenCandidate[] }
);

export function entitiesOf(item: Item): OuterEntity[] {
  return "entity" in item ? [item.entity] : [...item.shown, ...item.unseen].map(({ entity }) => entity);
}

export function cardItem(entity: OuterEntity, { risk, mends, gain }: Assessment): Item {
  const actions = 1 + 0.8 * risk;
  return { key: entity.key, entity, mends, actions, worth: (CARD_BONUS * gain) / actions };
}

export function patternItem(pattern: Pattern, candidates: ReadonlySet<OpenCandidate>): Item | undefined {
  const isGroup = pattern.kind === "group";
  const shown: OpenCandidate[] = [];
  for (const candidate of topBy(candidates, 4 * MOST_EXAMPLES, ({ gain }) => gain)) {
    // Examples vary: in a group by their outer entity, and in a frame by their filler too.
    const differs = (other: OpenCandidate): boolean =>
      other.entity !== candidate.entity && (isGroup || other.text !== candidate.text);
    if (shown.length < MOST_EXAMPLES && shown.every(differs)) shown.push(candidate);
  }
  // A frame with one filler is a group.
  if (shown.length < (isGroup ? 1 : 2)) return undefined;
  const unseen = isGroup ? [...candidates].filter((each) => !shown.includes(each)) : [];
  const right = sum(shown.map(({ chance }) => chance));
  const actions = 1 + (0.7 * Math.min(right, shown.length - right) * (shown.length - 1)) / shown.length;
  const beyond = UNSEEN_SHARE * sum(unseen.map(({ mends }) => mends));
  const mends = sum(shown.map((each) => each.mends)) + beyond;
  const worth = (sum(shown.map(({ gain }) => gain)) + beyond) / actions;
  return { key: pattern.key, pattern, shown, unseen, mends, actions, worth };
}
