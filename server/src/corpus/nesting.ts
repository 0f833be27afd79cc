import { isStrictlyInside, widthOf, type Span } from "./span";

/** A span is *within* when it lies strictly inside one of the entities, and *out* otherwise. */
export function isWithin(span: Span, entities: readonly Span[]): boolean {
  return entities.some((entity) => isStrictlyInside(span, entity));
}

/** Flattening: two types on one span both survive it, and so do two entities that cross. */
export function outermost<S extends Span>(entities: readonly S[]): S[] {
  return entities.filter((entity) => !isWithin(entity, entities));
}

/** The entities that flattening removes. */
export function nested<S extends Span>(entities: readonly S[]): S[] {
  return entities.filter((entity) => isWithin(entity, entities));
}

/** The narrowest entity that the span lies strictly inside. */
export function parentOf<S extends Span>(span: Span, entities: readonly S[]): S | undefined {
  let parent: S | undefined;
  for (const entity of entities) {
    if (isStrictlyInside(span, entity) && (!parent || widthOf(entity) < widthOf(parent))) parent = entity;
  }
  return parent;
}
