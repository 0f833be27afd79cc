import type { Entity } from "./span";

/** Calls back with each two entities that share a token. They must be in reading order, and are passed in it. */
export function forEachOverlap<E extends Entity>(entities: readonly E[], visit: (first: E, second: E) => void): void {
  for (let i = 0; i < entities.length; i++) {
    for (let j = i + 1; j < entities.length && entities[j]!.start < entities[i]!.end; j++) {
      visit(entities[i]!, entities[j]!);
    }
  }
}
