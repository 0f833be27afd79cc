import { contains, isStrictlyInside, overlaps, sameSpan, type Entity } from "../../corpus/span";
import type { LayerOrder } from "../annotatedFile";
import type { Layered } from "./notation";

/** Adds an entity in the first layer that the order allows. Only entities that must make way for it move. */
export function addLayered(entities: readonly Layered[], entity: Entity, order: LayerOrder): Layered[] {
  const mustMove = (other: Entity): boolean => comesAfter(other, entity, order) && !sameSpan(other, entity);
  const staying = entities.filter((other) => !mustMove(other));
  return settle(staying, [entity, ...byLayer(entities.filter(mustMove))], order);
}

/** The reverse: entities that had made way move back. */
export function removeLayered(entities: readonly Layered[], entity: Layered, order: LayerOrder): Layered[] {
  const mayMove = (other: Layered): boolean => comesAfter(other, entity, order) && other.layer > entity.layer;
  const staying = entities.filter((other) => other !== entity && !mayMove(other));
  return settle(staying, byLayer(entities.filter(mayMove)), order);
}

/** Layers for entities in reading order, outer first. */
export function layerAll(entities: readonly Entity[]): Layered[] {
  let open: Layered[] = [];
  return entities.map((entity) => {
    open = settle(
      open.filter((other) => other.end > entity.start),
      [entity],
      "outer-first",
    );
    return open.at(-1)!;
  });
}

/** Positive where a sentence has its outer entities in the earlier layers, negative where the inner. */
export function orderVotes(entities: readonly Layered[]): number {
  if (entities.every((entity) => entity.layer === 0)) return 0;
  let votes = 0;
  let outer: Layered | undefined;
  for (const entity of entities.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    if (outer && isStrictlyInside(entity, outer)) votes += Math.sign(entity.layer - outer.layer);
    else outer = entity;
  }
  return votes;
}

function settle(placed: Layered[], moving: readonly Entity[], order: LayerOrder): Layered[] {
  for (const entity of moving) {
    const touching = placed.filter((other) => overlaps(other, entity));
    const earlier = touching.filter((other) => comesAfter(entity, other, order));
    let layer = Math.max(-1, ...earlier.map((other) => other.layer)) + 1;
    while (touching.some((other) => other.layer === layer)) layer++;
    placed.push({ start: entity.start, end: entity.end, type: entity.type, layer });
  }
  return placed;
}

function comesAfter(entity: Entity, other: Entity, order: LayerOrder): boolean {
  return order === "outer-first" ? contains(other, entity) : contains(entity, other);
}

function byLayer(entities: Layered[]): Layered[] {
  return entities.sort((a, b) => a.layer - b.layer);
}
