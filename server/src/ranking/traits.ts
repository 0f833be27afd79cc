/** What a candidate has in common with others, by which one answer carries over to them. */
import type { Span } from "../corpus/span";
import { hash, mix } from "../base/hashing";
import type { OuterContext } from "./outerContext";
import { hashOf } from "./words";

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

/** One hash for each kind of trait. */
export function traitsOf(context: OuterContext, { start, end }: Span): number[] {
  const { outer, words, names } = context;
  const type = hash(outer.type);
  const position = Number(start === 0) + 2 * Number(end === words.length);
  const around = [start - 1, start, end - 1, end].map((at) => (at < 0 ? undefined : words.at(at)?.hashes));
  const [before, first, last, after] = around.map((hashes) => hashes?.stem ?? 0) as Four;
  const [left, head, tail, right] = around.map((hashes) => hashes?.shape ?? 0) as Four;
  const text = hashOf("stem", words, start, end);
  const [opening, closing] = [hashOf("stem", words, 0, start), hashOf("stem", words, end)];
  const shape = hashOf("shape", words, start, end);
  const known = hash(names.typeOf(words, start, end) ?? "");
  const traits: Record<keyof typeof variances, number> = {
    corpus: 0,
    outerType: type,
    position: mix(type, position),
    width: mix(mix(type, position), Math.min(end - start, 5), Math.min(words.length - end + start, 3)),
    text: hashOf("text", words, start, end),
    stems: text,
    group: mix(text, type),
    first,
    last,
    beginning: words[start]!.hashes.beginning,
    ending: words[end - 1]!.hashes.ending,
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
    shapeFrame: mix(mix(type, shape), hashOf("shape", words, 0, start), hashOf("shape", words, end)),
    wordsAtLeftEdge: mix(before, first),
    wordsAtRightEdge: mix(last, after),
    beforeAndAfter: mix(before, after),
    outerEnds: mix(words[position === 2 ? 0 : words.length - 1]!.hashes.stem, position, shape),
    known,
    knownInType: mix(known, type, position),
    beforeAndShape: mix(before, shape, position),
    afterAndShape: mix(after, shape, position),
  };
  return Object.values(traits).map((value, kind) => mix(kind, value));
}

type Four = [number, number, number, number];
