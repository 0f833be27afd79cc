/** Hashed features of each token that need no labels. They name no language and no type. */
import { countEach, getOrCreate } from "../base/collections";
import { hash, mix } from "../base/hashing";
import type { SentenceInDocument } from "./opinion";

export interface TokenFeatures {
  /** A row for each token of the corpus, of which the first `WIDTH` places are filled. */
  readonly features: Int32Array;
  /** For each of the `LIKENESSES`, a key for each token. Tokens with one key tend to have one label. */
  readonly likenesses: readonly Int32Array[];
}

export const WIDTH = 34;
export const LIKENESSES = 6;
/** Sentences up to this length may be rows of a table, whose layout says much. */
const ROW_LENGTH = 14;

interface Word {
  readonly exact: number;
  readonly lower: number;
  readonly shape: number;
  /** The word itself if it is short and no name, as "of" and "(" are, or else its shape. */
  readonly role: number;
  readonly isCapital: boolean;
  /** How often the corpus has it in lower case. */
  readonly casing: number;
  readonly affixes: readonly number[];
}

const EDGE: Word = { exact: 0, lower: 0, shape: 0, role: 0, isCapital: false, casing: 0, affixes: [0, 0, 0] };

export function* featuresOf(
  sentences: readonly SentenceInDocument[],
  rowLength: number,
): Generator<undefined, TokenFeatures> {
  const all = sentences.flatMap(({ tokens }) => tokens);
  const counts = countEach(all);
  const [vocabulary, topics] = [new Map<string, Word>(), new Map<string, number>()];
  const hashes = new Int32Array(all.length * rowLength);
  const likenesses = Array.from({ length: LIKENESSES }, () => new Int32Array(all.length));
  let position = 0;
  for (const { tokens, document } of sentences) {
    const words = tokens.map((token) => getOrCreate(vocabulary, token, () => wordOf(token, counts)));
    const at = (index: number): Word => words[index] ?? EDGE;
    const [place, topic] = [hash(document), getOrCreate(topics, document, () => at(0).lower)];
    const rowUpTo = (end: number): number =>
      words.slice(0, end).reduce((row, { shape }, index) => (shape === at(index - 1).shape ? row : mix(row, shape)), 1);
    const isRow = words.length <= ROW_LENGTH;
    const layout = isRow ? rowUpTo(words.length) : 0;
    words.forEach(({ exact, lower, shape, isCapital, casing, affixes }, index) => {
      const [before, after] = [at(index - 1), at(index + 1)];
      let [first, last] = [index, index];
      while (isCapital && at(first - 1).isCapital && index - first < 5) first--;
      while (isCapital && at(last + 1).isCapital && last - index < 5) last++;
      const cell = mix(layout, isRow ? rowUpTo(index + 1) : shape);
      const frame = mix(mix(at(first - 1).role, shape), at(last + 1).role);
      const features = [
        ...[0, exact, lower, shape, ...affixes, mix(mix(casing, shape), Number(index === 0))],
        ...[before.lower, after.lower, at(index - 2).lower, at(index + 2).lower, before.affixes[2]!, after.affixes[2]!],
        ...[mix(before.lower, lower), mix(lower, after.lower), mix(before.lower, shape), mix(shape, after.lower)],
        ...[
          mix(mix(before.shape, shape), after.shape),
          mix(before.casing, before.shape),
          mix(after.casing, after.shape),
        ],
        ...[at(first - 1), at(last + 1), at(first), at(last)].map((word) => mix(word.lower, Number(isCapital))),
        ...[frame, cell, mix(topic, cell), mix(topic, lower)],
      ];
      features.forEach((feature, slot) => (hashes[position * rowLength + slot] = mix(slot, feature)));
      [
        lower,
        mix(place, lower),
        mix(before.lower, lower),
        mix(lower, after.lower),
        mix(place, mix(frame, cell)),
        mix(mix(before.lower, lower), after.lower),
      ].forEach((key, kind) => (likenesses[kind]![position] = key));
      position++;
    });
    yield;
  }
  return { features: hashes, likenesses };
}

function wordOf(token: string, counts: ReadonlyMap<string, number>): Word {
  const lower = token.toLowerCase().replace(/\d/g, "0");
  const shape = token
    .replace(/\p{Lu}/gu, "X")
    .replace(/[\p{Ll}\p{Lo}\p{M}]/gu, "x")
    .replace(/\p{N}+/gu, "0")
    .replace(/x+/g, "x")
    .replace(/XX+/g, "XX");
  const isCapital = shape.includes("X");
  return {
    exact: hash(token),
    lower: hash(lower),
    shape: hash(shape),
    role: hash(!isCapital && token.length <= 3 ? lower.replace(/0+/g, "0") : shape),
    isCapital,
    casing: Math.min(3, Math.ceil(Math.log2(1 + (counts.get(token.toLowerCase()) ?? 0)) / 2)),
    affixes: [
      lower.slice(-1),
      lower.slice(-2),
      lower.slice(-3),
      lower.slice(-4),
      ...[2, 3, 4, 6].map((n) => lower.slice(0, n)),
    ].map(hash),
  };
}
