/** What a candidate has in common with others, by which one answer carries over to them. */
import type { Span } from "../corpus/span";
import { endingOf, joinShapes } from "./names";
import type { OuterContext } from "./signals";

/**
 * The prior variance of each trait's effect on the log-odds: on being an entity at all, and on having one type.
 * An answer says much about its own words and little about a whole type.
 */
const variances = {
  corpus: [0.1, 0.1],
  outerType: [0.1, 0.2],
  position: [0.15, 0.3],
  width: [0.15, 0.15],
  text: [0.6, 1],
  stems: [0.6, 1],
  group: [0.3, 0.5],
  first: [0.4, 0.3],
  last: [0.4, 0.6],
  beginning: [0.3, 0.4],
  ending: [0.2, 0.5],
  before: [0.4, 0.2],
  after: [0.4, 0.3],
  beforeInType: [0.2, 0.3],
  afterInType: [0.2, 0.3],
  frame: [0.4, 0.6],
  opening: [0.2, 0.2],
  closing: [0.2, 0.2],
  shape: [0.15, 0.2],
  leftEdge: [0.3, 0.1],
  rightEdge: [0.3, 0.1],
  shapeFrame: [0.2, 0.3],
  wordsAtLeftEdge: [0.3, 0.1],
  wordsAtRightEdge: [0.3, 0.1],
  beforeAndAfter: [0.3, 0.3],
  outerEnds: [0.15, 0.3],
  known: [0.15, 0.3],
  knownInType: [0.15, 0.3],
  beforeAndShape: [0.2, 0.2],
  afterAndShape: [0.2, 0.2],
} as const;

export const TRAITS = Object.keys(variances).length;
export const entityVariances: readonly number[] = Object.values(variances).map(([entity]) => entity);
export const typeVariances: readonly number[] = Object.values(variances).map(([, type]) => type);

/** One hash for each kind of trait. Strings would cost more than all the learning. */
export function traitsOf(context: OuterContext, { start, end }: Span): number[] {
  const { outer, stems, shapes, names } = context;
  const { words } = outer;
  const type = hash(outer.type);
  const position = Number(start === 0) + 2 * Number(end === words.length);
  const [before, first, last, after] = [start - 1, start, end - 1, end].map((at) => hash(stems[at] ?? "")) as Four;
  const [left, head, tail, right] = [start - 1, start, end - 1, end].map((at) => hash(shapes[at] ?? "")) as Four;
  const stemsOf = (from: number, to: number): number => mix(...stems.slice(from, to).map(hash));
  const shapeOf = (from: number, to: number): number => hash(joinShapes(shapes.slice(from, to)));
  const [text, opening, closing] = [stemsOf(start, end), stemsOf(0, start), stemsOf(end, words.length)];
  const shape = shapeOf(start, end);
  const known = hash(names.typeOf(words.slice(start, end)) ?? "");
  const traits: Record<keyof typeof variances, number> = {
    corpus: 0,
    outerType: type,
    position: mix(type, position),
    width: mix(type, position, Math.min(end - start, 5), Math.min(words.length - end + start, 3)),
    text: mix(...words.slice(start, end).map(hash)),
    stems: text,
    group: mix(text, type),
    first,
    last,
    beginning: hash(stems[start]!.slice(0, 4)),
    ending: hash(endingOf(words[end - 1]!)),
    before,
    after,
    beforeInType: mix(before, type, position),
    afterInType: mix(after, type, position),
    frame: mix(opening, closing),
    opening: mix(opening, position),
    closing: mix(closing, position),
    shape,
    leftEdge: mix(left, head),
    rightEdge: mix(tail, right),
    shapeFrame: mix(type, shapeOf(0, start), shape, shapeOf(end, words.length)),
    wordsAtLeftEdge: mix(before, first),
    wordsAtRightEdge: mix(last, after),
    beforeAndAfter: mix(before, after),
    outerEnds: mix(hash(stems[position === 2 ? 0 : words.length - 1]!), position, shape),
    known,
    knownInType: mix(known, type, position),
    beforeAndShape: mix(before, shape, position),
    afterAndShape: mix(after, shape, position),
  };
  // Thirty bits stay a small integer, which a Map finds fastest.
  return Object.values(traits).map((value, kind) => mix(kind, value) >>> 2);
}

type Four = [number, number, number, number];

/** FNV-1a. */
function hash(text: string): number {
  let value = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) value = Math.imul(value ^ text.charCodeAt(index), 0x01000193);
  return value;
}

function mix(...parts: number[]): number {
  let value = parts.length;
  for (const part of parts) {
    value = Math.imul(value ^ part, 0x9e3779b1);
    value = Math.imul(value ^ (value >>> 15), 0x85ebca6b) + 1;
  }
  return value ^ (value >>> 13);
}
