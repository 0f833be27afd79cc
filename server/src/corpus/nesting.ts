import { isStrictlyInside, widthOf, type Span } from "./span";

/** A span is *within* when it lies strictly inside one of the entities, and *out* otherwise. */
export function isWithin(span: Span, entities: readonly Span[]): boolean {
  return entities.some((entity) => isStrictlyInside(span, entity));
}

/** Flattening: two types on one span both survive it, and so do two entities that cross. */
export function outermost<S extends Span>(entities: readonly S[]): S[] {
  const inner = innerOnes(entities);
  return entities.filter((entity) => !inner.has(entity));
}

/** The outermost entities without any overlap: of two that share a token, the first. They must be in reading order. */
export function flatLayer<S extends Span>(entities: readonly S[]): S[] {
  const flat: S[] = [];
  for (const entity of outermost(entities)) if (entity.start >= (flat.at(-1)?.end ?? 0)) flat.push(entity);
  return flat;
}

/** The entities that flattening removes. */
export function nested<S extends Span>(entities: readonly S[]): S[] {
  const inner = innerOnes(entities);
  return entities.filter((entity) => inner.has(entity));
}

/** The narrowest entity that the span lies strictly inside. */
export function parentOf<S extends Span>(span: Span, entities: readonly S[]): S | undefined {
  let parent: S | undefined;
  for (const entity of entities) {
    if (isStrictlyInside(span, entity) && (!parent || widthOf(entity) < widthOf(parent))) parent = entity;
  }
  return parent;
}

/** One sweep, because a column file without blank lines is a single sentence with thousands of entities. */
function innerOnes(entities: readonly Span[]): Set<Span> {
  const inner = new Set<Span>();
  let furthest: Span | undefined;
  for (const entity of entities.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    if (!furthest || entity.end > furthest.end) furthest = entity;
    else if (isStrictlyInside(entity, furthest)) inner.add(entity);
  }
  return inner;
}
