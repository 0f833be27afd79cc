import { sum } from "../base/collections";
import { underRules, type Rule } from "../corpus/rules";
import { crosses, sameEntity, sameSpan, type ScoredEntity } from "../corpus/span";
import { provenanceOf } from "../project/labels";
import { inside, shifted } from "../ranking/outerText";
import { isOpen as isUndecided, select } from "../ranking/ranker";
import { isOpen, type Mention, type OuterEntity } from "./outerEntities";
import { decidedSentence, isTraining, type Suggester } from "./suggester";

/** A candidate below this is not worth asking about by itself. */
const LEAST_ASKED = 0.08;
/** Below this it adds nothing to the expected errors that `UNSEEN_RISK` does not. */
const LEAST_COUNTED = 0.01;
/** The errors that an entity is expected to hold beyond its candidates, such as a type that nobody has used yet. */
const UNSEEN_RISK = 0.015;

/** A candidate that nobody has decided. It counts from its outer entity's first word. */
export interface OpenCandidate extends ScoredEntity {
  readonly entity: OuterEntity;
  /** The chance that what is suggested now, this or nothing, is wrong. */
  readonly error: number;
  readonly isSuggested: boolean;
  /** The open mentions of its outer entity. */
  readonly mentions: number;
}

/** How an outer entity's open training mentions stand, judged by the first of them. */
export interface Assessment {
  readonly open: readonly Mention[];
  readonly candidates: readonly OpenCandidate[];
  /** The labels and suggestions inside one mention, and how many errors they are expected to have. */
  readonly standing: number;
  readonly risk: number;
}

export function assess(
  entity: OuterEntity,
  suggester: Suggester,
  rules: readonly Rule[],
  threshold?: number,
): Assessment {
  const open = entity.mentions.filter((mention) => isTraining(mention.sentence) && isOpen(mention));
  if (open.length === 0) return { open, candidates: [], standing: 0, risk: 0 };
  const { sentence, outer } = open[0]!;
  const { labels } = sentence;
  const decided = decidedSentence(labels);
  const predictions = suggester.model?.predictionsFor(sentence);
  const scored = suggester.ranker.score(sentence.tokens, outer, { predictions, threshold: LEAST_COUNTED });
  const suggested = select(scored, decided, { rules, threshold });
  const candidates: OpenCandidate[] = [];
  const errors = scored.map((each) => {
    const label = labels.entities.find((other) => sameSpan(other, each));
    if (label) return provenanceOf(label, labels) !== "bulk" ? 0 : sameEntity(label, each) ? 1 - each.score : 1;
    const ruled = underRules(each, labels.entities, rules);
    if (!isUndecided(ruled ?? each, decided)) return each.score;
    if (!ruled || labels.entities.some((other) => crosses(other, each))) return 0;
    const isSuggested = suggested.some((other) => sameSpan(other, each));
    const error = isSuggested ? 1 - each.score : each.score;
    if (each.score >= LEAST_ASKED)
      candidates.push({ ...shifted(ruled, -outer.start), entity, error, isSuggested, mentions: open.length });
    return error;
  });
  return {
    open,
    candidates,
    standing: suggested.length + inside(outer, labels.entities).length,
    risk: UNSEEN_RISK + sum(errors),
  };
}
