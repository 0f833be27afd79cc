import { compareEntities, isStrictlyInside, overlaps, type Candidate, type ScoredEntity } from "../corpus/span";
import type { Ranker } from "./ranker";

/** Somewhat under half of a good model's F1, where F1 peaks. */
const LEAST_CHANCE = 0.3;
/** Doubt counts twice: a span that wrongly gives way to a longer one can still be found inside it. */
const DOUBT = 2;
const NEGLIGIBLE = 0.05;

/** Nestling's decoding of bare text: the model's outermost entities, then what the ranking finds inside them. */
export function decodeBareText(
  ranker: Ranker,
  tokens: readonly string[],
  predictions: readonly Candidate[],
  threshold?: number,
): ScoredEntity[] {
  const outer = decodeOuter(predictions);
  const inner = ranker.suggest({ tokens, entities: outer }, { predictions, threshold });
  return [...outer, ...inner.map(({ start, end, type, score }) => ({ start, end, type, score }))].sort(compareEntities);
}

/**
 * The outermost entities of bare text. A model trained on flat labels was never taught what a span inside an entity
 * is, so its probability for a span holds only if no longer span around it is an entity.
 */
export function decodeOuter(candidates: readonly Candidate[]): ScoredEntity[] {
  const weighty = candidates.filter(({ probability }) => probability > NEGLIGIBLE);
  const chanceOf = (candidate: Candidate): number =>
    weighty
      .filter((longer) => isStrictlyInside(candidate, longer))
      .reduce((chance, longer) => chance * (1 - longer.probability) ** DOUBT, candidate.probability);
  const likely = weighty
    .filter(({ probability }) => probability >= LEAST_CHANCE)
    .map((candidate) => ({ candidate, chance: chanceOf(candidate) }))
    .filter(({ chance }) => chance >= LEAST_CHANCE)
    .sort((a, b) => b.chance - a.chance || compareEntities(a.candidate, b.candidate));

  const outer: ScoredEntity[] = [];
  for (const { candidate } of likely) {
    const { start, end, type, probability } = candidate;
    if (!outer.some((other) => overlaps(other, candidate))) outer.push({ start, end, type, score: probability });
  }
  return outer.sort(compareEntities);
}
