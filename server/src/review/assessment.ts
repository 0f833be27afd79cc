import { underRules, type Rule } from "../corpus/rules";
import { crosses, sameEntity, sameSpan, type ScoredEntity } from "../corpus/span";
import { provenanceOf, wasRejectedOnSight } from "../project/labels";
import { inside, shifted } from "../ranking/outerText";
import { isOpen as isUndecided, select } from "../ranking/ranker";
import { isOpen, type Mention, type OuterEntity } from "./outerEntities";
import { framesOf, groupOf, type Pattern } from "./patterns";
import { decidedSentence, isTraining, type Suggester } from "./suggester";

/** A candidate with a lower chance is not worth a place in a frame. A group may still be, since it has many mentions. */
const [LEAST_FRAMED, LEAST_GROUPED] = [0.08, 0.03];
/** A lower score adds nothing to the expected errors that `UNSEEN_RISK` does not. */
const LEAST_COUNTED = 0.001;
/** The errors that an entity is expected to hold beyond its candidates, such as a type that nobody has used yet. */
const UNSEEN_RISK = 0.015;
/** At an F1 of 0.7, it gains so much by one missing entity found, and so much by one wrong one removed. */
const [FOUND, REMOVED] = [1.3, 0.7];
/** What an answer teaches about other entities, in units of what it mends in one mention, and when half of that is left. */
const [TEACHING, HALVING_LESSONS] = [1.5, 500];
/** From the log-odds of a score to those of how often such candidates proved right, in simulated reviews. */
const [SLOPE, LIFT] = [0.7, 0.1];

/** What an answer is expected to add to the F1, in errors: by what it mends, and by that and what it teaches. */
export interface Prospect {
  readonly mends: number;
  readonly gain: number;
}

/** A candidate that nobody has decided. It counts from its outer entity's first word. */
export interface OpenCandidate extends ScoredEntity, Prospect {
  readonly entity: OuterEntity;
  /** That it is an entity. */
  readonly chance: number;
  readonly text: string;
  readonly patterns: readonly Pattern[];
  /** The open mentions of its outer entity. */
  readonly mentions: number;
}

/** How an outer entity's open training mentions stand, judged by the first of them. */
export interface Assessment extends Prospect {
  readonly open: readonly Mention[];
  readonly candidates: readonly OpenCandidate[];
  /** The labels and suggestions inside one mention, and how many errors they are expected to have. */
  readonly standing: number;
  readonly risk: number;
  /** How many entities it is expected to hold. */
  readonly expected: number;
}

/** From the middle one on. Labelling drifts, and the first mentions of common entities all lie at a corpus's start. */
export function openMentionsOf({ mentions }: OuterEntity): Mention[] {
  const middle = (mentions.length - 1) >> 1;
  return [...mentions.slice(middle), ...mentions.slice(0, middle)].filter(
    (mention) => isTraining(mention.sentence) && isOpen(mention),
  );
}

export function assess(
  entity: OuterEntity,
  open: readonly Mention[],
  suggester: Suggester,
  rules: readonly Rule[],
  threshold?: number,
): Assessment {
  if (open.length === 0) return { open, candidates: [], standing: 0, risk: 0, expected: 0, mends: 0, gain: 0 };
  const { sentence, outer } = open[0]!;
  const { labels } = sentence;
  const { ranker, model } = suggester;
  const decided = decidedSentence(labels);
  const predictions = model?.predictionsFor(sentence);
  const scored = ranker.score(sentence.tokens, outer, { predictions, threshold: LEAST_COUNTED });
  const suggested = select(scored, decided, { rules, threshold });
  const teaching = TEACHING / (1 + ranker.lessons.length / HALVING_LESSONS);
  const candidates: OpenCandidate[] = [];
  let [missing, wrong] = [UNSEEN_RISK, 0];
  for (const each of scored) {
    const chance = chanceOf(each.score);
    const label = labels.entities.find((other) => sameSpan(other, each));
    if (label) {
      if (provenanceOf(label, labels) === "bulk") wrong += sameEntity(label, each) ? 1 - chance : 1;
      continue;
    }
    const ruled = underRules(each, labels.entities, rules);
    if (!ruled || labels.entities.some((other) => crosses(other, each)) || wasRejectedOnSight(ruled, labels)) continue;
    const isSuggested = suggested.some((other) => sameSpan(other, each));
    if (isSuggested) wrong += 1 - chance;
    else missing += chance;
    if (chance < LEAST_GROUPED || !isUndecided(ruled, decided)) continue;

    const { start, end, type, score } = shifted(ruled, -outer.start);
    const group = groupOf(entity, { start, end, type });
    const patterns = chance < LEAST_FRAMED ? [group] : [group, ...framesOf(entity, { start, end, type })];
    const mends = open.length * (isSuggested ? REMOVED * (1 - chance) : FOUND * chance);
    const gain = mends + teaching * 2 * chance * (1 - chance);
    const [text, mentions] = [group.shape[1], open.length];
    candidates.push({ start, end, type, score, chance, entity, text, patterns, mentions, mends, gain });
  }
  const mends = open.length * (FOUND * missing + REMOVED * wrong);
  const standing = suggested.length + inside(outer, labels.entities).length;
  return {
    open,
    candidates,
    standing,
    risk: missing + wrong,
    expected: standing + missing - wrong,
    mends,
    gain: mends + teaching * (missing + wrong),
  };
}

/** The ranking is surer of its low scores than they deserve. A queue that believed them would never look there. */
function chanceOf(score: number): number {
  return 1 / (1 + Math.exp(-LIFT) * (1 / score - 1) ** SLOPE);
}
