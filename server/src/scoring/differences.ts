import { compareEntities, overlaps, sameEntity, sameSpan, widthOf, type Entity } from "../corpus/span";

export const differenceKinds = ["presence", "type", "boundary"] as const;
export type DifferenceKind = (typeof differenceKinds)[number];

/** One side or both have an entity here. */
export interface Difference {
  readonly kind: DifferenceKind;
  readonly first?: Entity;
  readonly second?: Entity;
}

/** Pairs up the entities that only one side has: on the same span, or else overlapping, the same type first. */
export function differencesBetween(first: readonly Entity[], second: readonly Entity[]): Difference[] {
  const only = (own: readonly Entity[], other: readonly Entity[]): Set<Entity> =>
    new Set(
      own.filter((entity) => !other.some((each) => sameEntity(each, entity))).sort((a, b) => widthOf(b) - widthOf(a)),
    );
  const [left, right] = [only(first, second), only(second, first)];
  const pairs = (kind: DifferenceKind, fit: (a: Entity, b: Entity) => boolean): Difference[] =>
    [...left].flatMap((one) => {
      const other = [...right].find((each) => fit(one, each));
      return other && left.delete(one) && right.delete(other) ? { kind, first: one, second: other } : [];
    });
  const all: Difference[] = [
    ...pairs("type", sameSpan),
    ...pairs("boundary", (a, b) => overlaps(a, b) && a.type === b.type),
    ...pairs("boundary", overlaps),
    ...[...left].map((one) => ({ kind: "presence" as const, first: one })),
    ...[...right].map((other) => ({ kind: "presence" as const, second: other })),
  ];
  return all.sort((a, b) => compareEntities(a.first ?? a.second!, b.first ?? b.second!));
}
