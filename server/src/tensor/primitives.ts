import type { Floats, Values } from "./values";

type None = Record<never, never>;

/**
 * Every operation that a graph can hold, with its attributes. The gradient table and the ONNX table are typed
 * over this one, so a primitive that lacks either does not compile.
 */
export interface PrimitivesOn<Tensor> {
  input: { name: string };
  constant: { values: Values };
  zeros: None;
  /** Chunks of a pool of noise, picked by an offset and a stride, laid out in the tensor's shape. */
  noise: None;

  add: None;
  sub: None;
  mul: None;
  div: None;
  maximum: None;
  /** 1 where the left is greater, and 0 elsewhere. */
  greater: None;
  exp: None;
  sqrt: None;
  erf: None;
  tanh: None;
  sigmoid: None;
  relu: None;
  gelu: None;

  matmul: { transposeLeft: boolean; transposeRight: boolean };
  linear: None;
  /** `linear` in 8-bit integers, most exact for rows near `centre`. Only the CPU computes it, and it has no gradient. */
  int8Linear: { weight: Floats; bias: Floats; centre: Floats };
  sum: { axes: readonly number[] };
  max: { axis: number };
  softmax: None;
  logSumExp: None;
  layerNorm: { epsilon: number };

  reshape: None;
  expand: None;
  transpose: { order: readonly number[] };
  slice: { axis: number; from: number; to: number };
  pad: { axis: number; before: number; after: number };
  concat: { axis: number };
  shiftRows: { by: number };
  gatherRows: IndexHints<Tensor>;
  scatterRows: Pick<IndexHints<Tensor>, "distinct">;

  lstm: None;
  /** Its inputs are the first states, then the sequences, then whatever else `step` reads. */
  scan: { step: Step<Tensor>; stateCount: number; sequenceCount: number; reverse: boolean };
  /** Its last input, with the way from its gradient to those of the others. */
  withGradient: { backward: (dy: Tensor) => Tensor[] };
}

export type Primitive = keyof PrimitivesOn<unknown>;

/** What is known of some indexes. Adding up repeated rows is slow, and either of these spares a gradient that. */
export interface IndexHints<Tensor> {
  /** No index repeats. */
  readonly distinct?: boolean;
  /** For each row of the table, the one place in the result that passes a gradient back to it. */
  readonly inverse?: Tensor;
}

/** One step of a loop: from the states and an element of each sequence, to the next states and a row of the result. */
export type Step<Tensor> = (states: Tensor[], elements: Tensor[]) => { states: Tensor[]; emit: Tensor };
