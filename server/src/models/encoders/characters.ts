import type { Tensor } from "../../tensor/tensor";
import type { Architecture } from "../architecture";
import { perBatch, wordsOf } from "../batch";
import { embeddingUniform, kaimingUniform } from "../initializers";
import { linear } from "../layers/linear";
import { Sequences } from "../layers/sequences";
import type { Pass } from "../pass";

const UNKNOWN = 0;
export const BOUNDARY = 1;
export const RESERVED = 2;

/** A longer word keeps this many characters from each end, where its case and inflection are. */
const KEPT_AT_EACH_END = 7;

/** A word's vector from its spelling: a convolution of width 3, then the maximum over positions. */
export function characterEncoder(spec: NonNullable<Architecture["characters"]>): (pass: Pass) => Tensor {
  const ids = new Map(spec.alphabet.map((character, index) => [character, RESERVED + index]));

  // Each distinct word of a batch is encoded once.
  const spell = perBatch((batch) => {
    const distinct = new Map([...new Set(wordsOf(batch))].map((word, index) => [word, index]));
    const spellings = [...distinct.keys()].map((word) => charactersOf(word).map((c) => ids.get(c) ?? UNKNOWN));
    const trigrams: number[] = [];
    for (const spelling of spellings) {
      spelling.forEach((id, at) => trigrams.push(spelling[at - 1] ?? BOUNDARY, id, spelling[at + 1] ?? BOUNDARY));
    }
    const lengths = spellings.map((spelling) => spelling.length);
    return { trigrams, lengths, ofWord: wordsOf(batch).map((word) => distinct.get(word)!) };
  });

  return (pass) => {
    const spellings = new Sequences(pass, "characters", "spellings", (batch) => spell(batch).lengths);
    const table = pass.parameter("characters.embedding", [RESERVED + ids.size, spec.width], embeddingUniform);
    const trigrams = pass.intInput("characters.trigrams", ["characters", 3], (batch) => {
      const data = Int32Array.from(spell(batch).trigrams);
      return { data, shape: [data.length / 3, 3] };
    });
    const windows = table.gatherRows(trigrams).reshape(["characters", 3 * spec.width]);
    const convolved = linear(pass, "characters.convolution", windows, spec.filters, kaimingUniform);
    const mask = spellings.mask().reshape([spellings.count, spellings.longest, 1]);
    // ReLU commutes with the maximum, and is cheaper after it.
    const pooled = spellings.pad(convolved).add(mask).max(1).asMatrix().map("relu");
    return pooled.gatherRows(pass.indexes("words.spelling", "words", (batch) => spell(batch).ofWord));
  };
}

export function charactersOf(word: string): string[] {
  const characters = word === "" ? [" "] : [...word.normalize("NFC")];
  if (characters.length <= 2 * KEPT_AT_EACH_END) return characters;
  return [...characters.slice(0, KEPT_AT_EACH_END), ...characters.slice(-KEPT_AT_EACH_END)];
}
