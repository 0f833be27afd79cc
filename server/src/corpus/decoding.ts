import { crosses, overlaps, sameSpan, compareEntities, type Candidate, type ScoredEntity, type Span } from "./span";

/** Zhu et al. (2022): each span takes its most probable class, and a span that crosses a likelier one is dropped. */
export function decodeNested(candidates: readonly Candidate[]): ScoredEntity[] {
  return decode(candidates, (a, b) => sameSpan(a, b) || crosses(a, b));
}

/** The same, except that no two entities may share a token. */
export function decodeFlat(candidates: readonly Candidate[]): ScoredEntity[] {
  return decode(candidates, overlaps);
}

function decode(candidates: readonly Candidate[], clash: (a: Span, b: Span) => boolean): ScoredEntity[] {
  const accepted: ScoredEntity[] = [];
  const likeliestFirst = candidates.filter((candidate) => candidate.logOdds > 0).sort(byProbability);
  for (const { start, end, type, probability } of likeliestFirst) {
    const entity = { start, end, type, score: probability };
    if (!accepted.some((other) => clash(entity, other))) accepted.push(entity);
  }
  return accepted.sort(compareEntities);
}

function byProbability(a: Candidate, b: Candidate): number {
  return b.probability - a.probability || a.start - b.start || a.end - b.end || compareEntities(a, b);
}
