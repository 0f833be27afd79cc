import { isWithin } from "../corpus/nesting";
import { distinctEntities, entityKey, type Entity } from "../corpus/span";
import { scoreOf, totalOf, type Score } from "./counts";

/** The gold and predicted entities of one sentence. */
export interface Comparison {
  readonly gold: readonly Entity[];
  readonly predicted: readonly Entity[];
}

export interface NestedScores {
  readonly within: Score;
  readonly out: Score;
  readonly overall: Score;
}

/**
 * Zhu et al. (2022). Both sides are partitioned against the gold entities: an entity is *within* when it lies
 * strictly inside a gold one. With `type`, only entities of that type count, under the same partition.
 */
export function scoreNested(sentences: Iterable<Comparison>, type?: string): NestedScores {
  const within = { correct: 0, predicted: 0, gold: 0 };
  const out = { correct: 0, predicted: 0, gold: 0 };
  const counted = (entities: readonly Entity[]): Entity[] =>
    distinctEntities(entities).filter((entity) => type === undefined || entity.type === type);

  for (const { gold, predicted } of sentences) {
    const goldKeys = new Set(gold.map(entityKey));
    for (const entity of counted(gold)) (isWithin(entity, gold) ? within : out).gold++;
    for (const entity of counted(predicted)) {
      const counts = isWithin(entity, gold) ? within : out;
      counts.predicted++;
      if (goldKeys.has(entityKey(entity))) counts.correct++;
    }
  }
  return { within: scoreOf(within), out: scoreOf(out), overall: scoreOf(totalOf([within, out])) };
}

/** Every type of either side, in alphabetical order. */
export function scoreByType(sentences: readonly Comparison[]): [type: string, scores: NestedScores][] {
  const types = new Set(sentences.flatMap(({ gold, predicted }) => [...gold, ...predicted].map(({ type }) => type)));
  return [...types].sort().map((type) => [type, scoreNested(sentences, type)]);
}
