/** Tokens `start` to `end` of one sentence. `end` is exclusive. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface Entity extends Span {
  readonly type: string;
}

export interface ScoredEntity extends Entity {
  /** From 0 to 1. */
  readonly score: number;
}

/** What a model makes of one type on one span, before any decoding. */
export interface Candidate extends Entity {
  readonly probability: number;
  /** log p(type) − log p(none). Positive when the type beats `none`. */
  readonly logOdds: number;
}

export function widthOf(span: Span): number {
  return span.end - span.start;
}

export function sameSpan(a: Span, b: Span): boolean {
  return a.start === b.start && a.end === b.end;
}

export function sameEntity(a: Entity, b: Entity): boolean {
  return sameSpan(a, b) && a.type === b.type;
}

export function hasEntity(entities: readonly Entity[], entity: Entity): boolean {
  return entities.some((other) => sameEntity(other, entity));
}

export function contains(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

export function isStrictlyInside(inner: Span, outer: Span): boolean {
  return contains(outer, inner) && !sameSpan(inner, outer);
}

export function overlaps(a: Span, b: Span): boolean {
  return a.start < b.end && b.start < a.end;
}

/** Two spans cross when they share a token and neither contains the other. */
export function crosses(a: Span, b: Span): boolean {
  return overlaps(a, b) && !contains(a, b) && !contains(b, a);
}

export function entityKey({ start, end, type }: Entity): string {
  return `${start}:${end}:${type}`;
}

/** Reading order, with an outer entity before those inside it. */
export function compareEntities(a: Entity, b: Entity): number {
  return a.start - b.start || b.end - a.end || (a.type < b.type ? -1 : a.type > b.type ? 1 : 0);
}

/** Drops exact duplicates and sorts by {@link compareEntities}. */
export function distinctEntities<E extends Entity>(entities: Iterable<E>): E[] {
  const sorted = [...entities];
  // Readers nearly always give them in order, and a sort is slow to start.
  if (sorted.every((entity, index) => index === 0 || compareEntities(sorted[index - 1]!, entity) < 0)) return sorted;
  return sorted.sort(compareEntities).filter((entity, index) => index === 0 || !sameEntity(entity, sorted[index - 1]!));
}
