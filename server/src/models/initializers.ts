import { sizeOf } from "../tensor/values";
import type { Random } from "./random";

/** The first values of a parameter. Matrices are [out, in]. */
export type Initializer = (shape: readonly number[], random: Random) => Float32Array;

export const filled =
  (value: number): Initializer =>
  (shape) =>
    new Float32Array(sizeOf(shape)).fill(value);

export const embeddingUniform = uniform((_, width) => Math.sqrt(3 / width));

export const kaimingUniform = uniform((_, fanIn) => Math.sqrt(6 / fanIn));

export const xavierUniform = uniform((fanOut, fanIn) => Math.sqrt(6 / (fanIn + fanOut)));

export const xavierNormal: Initializer = (shape, random) =>
  new Float32Array(sizeOf(shape)).map(() => random.normal() * Math.sqrt(2 / (shape[0]! + shape[1]!)));

/** Xavier-uniform for each of the four gates, with a gain of 5/3 for the last, which feeds a tanh. */
export const lstmWeights: Initializer = ([rows, columns], random) => {
  const data = new Float32Array(rows! * columns!);
  [1, 1, 1, 5 / 3].forEach((gain, gate) => {
    const weights = xavierUniform([rows! / 4, columns!], random).map((weight) => weight * gain);
    data.set(weights, gate * weights.length);
  });
  return data;
};

/** 1 for the forget gate, which is the third. */
export const lstmBias: Initializer = ([size]) => new Float32Array(size!).fill(1, size! / 2, (size! * 3) / 4);

/** Orthonormal rows, with every axis after the first taken as one. Rows past the rank are just of unit length. */
export const orthogonal: Initializer = (shape, random) => {
  const columns = sizeOf(shape.slice(1));
  const data = new Float32Array(sizeOf(shape)).map(() => random.normal());
  const rows = Array.from({ length: shape[0]! }, (_, row) => data.subarray(row * columns, (row + 1) * columns));
  const dot = (a: Float32Array, b: Float32Array): number => a.reduce((sum, value, i) => sum + value * b[i]!, 0);
  rows.forEach((row, index) => {
    for (const earlier of index < columns ? rows.slice(0, index) : []) {
      const projection = dot(row, earlier);
      row.set(row.map((value, i) => value - projection * earlier[i]!));
    }
    const norm = Math.sqrt(dot(row, row));
    row.set(row.map((value) => value / norm));
  });
  return data;
};

function uniform(boundOf: (rows: number, columns: number) => number): Initializer {
  return (shape, random) => {
    const bound = boundOf(shape[0]!, shape.at(-1)!);
    return new Float32Array(sizeOf(shape)).map(() => (2 * random.fraction() - 1) * bound);
  };
}
