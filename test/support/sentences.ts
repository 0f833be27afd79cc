import { compareEntities, type Entity } from "../../server/src/corpus/span";

/** Reads `[ORG Bank of [LOC Norway]] lends`. */
export function sentence(markup: string) {
  const tokens: string[] = [];
  const entities: Entity[] = [];
  const open: { start: number; type: string }[] = [];
  for (const [part] of markup.matchAll(/\[\S+|\]|[^\s\]]+/g)) {
    if (part === "]") entities.push({ ...open.pop()!, end: tokens.length });
    else if (part.startsWith("[")) open.push({ start: tokens.length, type: part.slice(1) });
    else tokens.push(part);
  }
  return { tokens, entities: entities.sort(compareEntities) };
}

/** `LOC Norway` for each entity. */
export const named = (tokens: readonly string[], entities: readonly Entity[]) =>
  entities.map(({ start, end, type }) => `${type} ${tokens.slice(start, end).join(" ")}`);
