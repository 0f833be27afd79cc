import type { Primitive } from "../primitives";
import type { Node } from "../tensor";
import { fixed, product, type Shape } from "../shape";
import { topologicalOrder, type Tensor } from "../tensor";
import { int8Linear } from "./int8";
import { scanNode, unrolled } from "./loops";
import { elementTypes, encodeModel, takeOutWeights } from "./schema";
import { END, GraphWriter } from "./writer";

export interface Graph {
  /** Every `Tensor.input` that must be fed, including those that only give a symbolic size its value. */
  readonly inputs: readonly Tensor[];
  readonly outputs: ReadonlyMap<string, Tensor>;
  /** Its results are to be written into memory that the caller gives. */
  readonly inPlace?: boolean;
}

/** The first output of an in-place graph, which is no tensor. `Session.runInto` says why. */
export const STOPPER = "stopper";

export interface EncodedGraph {
  readonly model: Uint8Array;
  /** Its external data, each in the memory where it already was. */
  readonly weights: { path: string; data: Uint8Array }[];
}

export function inputName(input: Tensor): string {
  return (input as Node<"input">).attributes.name;
}

/** @param loopSteps Writes loops out to this many steps, which is then the most that they can take. */
export function encodeOnnx({ inputs, outputs, inPlace }: Graph, loopSteps?: number): EncodedGraph {
  const writer = new GraphWriter(loopSteps);
  for (const input of inputs) writer.addInput(input, inputName(input));
  writeAll(writer, [...outputs.values()]);
  if (inPlace) writer.addEmptySequence(STOPPER);
  for (const [name, output] of outputs) writer.addOutput(output, name);
  const weights = [...takeOutWeights(writer.graph, (name) => name)].map(([path, [data]]) => ({ path, data: data! }));
  return { model: encodeModel(writer.graph), weights };
}

/** Writes whatever the outputs depend on and the writer has no name for yet. */
export function writeAll(writer: GraphWriter, outputs: readonly Tensor[]): void {
  for (const tensor of topologicalOrder(outputs, (tensor) => writer.nameOf(tensor) !== undefined)) {
    writer.setName(tensor, write(writer, tensor));
  }
}

function write<P extends Primitive>(writer: GraphWriter, node: Node<P>): string {
  const encoding: Encoding<P> = encodings[node.op];
  return encoding(writer, node, ...node.inputs.map((input) => writer.nameOf(input)!));
}

/** Writes a node, given the names of its inputs, and returns the name of its result. */
type Encoding<P extends Primitive> = (w: GraphWriter, node: Node<P>, ...inputs: string[]) => string;

const as =
  (operator: string) =>
  (w: GraphWriter, _: Tensor, ...inputs: string[]): string =>
    w.node(operator, inputs);

/** Operators that the WebGPU provider lacks (Sum, Sign, LogSoftmax, the random ones) are avoided. */
const encodings: { [P in Primitive]: Encoding<P> } = {
  input: (_, node) => {
    throw new Error(`"${inputName(node)}" is used but is not among the graph's inputs`);
  },
  constant: (w, { attributes }) => w.constant(attributes.values),
  zeros: (w, { shape }) => zeros(w, shape),
  noise: (w, { shape, inputs }, pool, offset, stride) => {
    const [chunks, chunkSize] = inputs[0]!.shape.map(fixed) as [number, number];
    const wide = (value: string): string => w.node("Cast", [value], { to: elementTypes.int64 });
    const size = w.shape([product(shape)]);
    const needed = w.node("Div", [w.node("Add", [size, w.integers([chunkSize - 1])]), w.integers([chunkSize])]);
    const counting = w.node("Range", [w.integers([0], []), w.node("Squeeze", [needed]), w.integers([1], [])]);
    const walk = w.node("Add", [w.node("Mul", [counting, wide(stride)]), wide(offset)]);
    const picked = w.node("Gather", [pool, w.node("Mod", [walk, w.integers([chunks], [])])]);
    const flat = w.node("Reshape", [picked, w.integers([-1])]);
    return reshape(w, w.node("Slice", [flat, w.integers([0]), size]), shape);
  },

  add: as("Add"),
  sub: as("Sub"),
  mul: as("Mul"),
  div: as("Div"),
  maximum: as("Max"),
  greater: (w, _, a, b) => w.node("Cast", [w.node("Greater", [a, b])], { to: elementTypes.float32 }),
  exp: as("Exp"),
  sqrt: as("Sqrt"),
  erf: as("Erf"),
  tanh: as("Tanh"),
  sigmoid: as("Sigmoid"),
  relu: as("Relu"),
  gelu: as("Gelu"),

  matmul: (w, { shape, inputs, attributes: { transposeLeft, transposeRight } }, a, b) => {
    const rank = shape.length;
    if (rank === 2) {
      const left = transposeLeft ? transposedOnce(w, a, inputs[0]!.shape) : a;
      return w.node("Gemm", [left, b], { transB: Number(transposeRight) });
    }
    const perm = [...shape.slice(2).keys(), rank - 1, rank - 2];
    const side = (name: string, transposed: boolean): string =>
      transposed ? w.node("Transpose", [name], { perm }) : name;
    return w.node("MatMul", [side(a, transposeLeft), side(b, transposeRight)]);
  },
  linear: (w, _, ...inputs) => w.node("Gemm", inputs, { transB: 1 }),
  int8Linear: (w, { attributes }, x) => int8Linear(w, x, attributes),
  sum: (w, { attributes }, x) => w.node("ReduceSum", [x, w.integers(attributes.axes)]),
  max: (w, { attributes }, x) => w.node("ReduceMax", [x, w.integers([attributes.axis])]),
  softmax: as("Softmax"),
  logSumExp: (w, _, x) => w.node("ReduceLogSumExp", [x, w.integers([-1])]),
  layerNorm: (w, { attributes }, ...inputs) =>
    w.node("LayerNormalization", inputs, { epsilon: { float: attributes.epsilon } }),

  reshape: (w, { shape }, x) => reshape(w, x, shape),
  expand: (w, { shape }, x) => w.node("Expand", [x, w.shape(shape)]),
  transpose: (w, { attributes }, x) => w.node("Transpose", [x], { perm: attributes.order }),
  slice: (w, { attributes: { axis, from, to } }, x) => w.slice(x, axis, from, to),
  pad: (w, { shape, attributes: { axis, before, after } }, x) => w.pad(x, shape, axis, before, after),
  concat: (w, { attributes }, ...parts) => w.node("Concat", parts, { axis: attributes.axis }),
  shiftRows: (w, { shape, attributes: { by } }, x) =>
    by > 0 ? w.slice(w.pad(x, shape, 0, by, 0), 0, 0, -by) : w.slice(w.pad(x, shape, 0, 0, -by), 0, -by, END),
  gatherRows: as("Gather"),
  scatterRows: (w, { shape, width, attributes }, rows, indexes) => {
    const column = w.node("Reshape", [indexes, w.integers([-1, 1])]);
    const updates = w.node("Reshape", [rows, w.integers([-1, width])]);
    // ScatterND is several times faster, but on the CPU its threads lose updates to a row that they share.
    if (attributes.distinct) {
      return w.node("ScatterND", [zeros(w, shape), w.node("Cast", [column], { to: elementTypes.int64 }), updates]);
    }
    const everyElement = w.node("Expand", [column, w.integers([1, width])]);
    return w.node("ScatterElements", [zeros(w, shape), everyElement, updates], { reduction: "add" });
  },

  lstm: (w, { width }, x, W, R, b) => {
    // ONNX adds an axis for the direction, and has a second bias for R, which stays zero.
    const weights = [W, R, w.pad(b, [4 * width], 0, 0, 4 * width)];
    const directed = weights.map((weight) => w.node("Unsqueeze", [weight, w.integers([0])]));
    return w.node("Squeeze", [w.node("LSTM", [x, ...directed], { hidden_size: width }), w.integers([1])]);
  },
  scan: (w, node) => (w.loopSteps ? unrolled(w, node, w.loopSteps, writeAll) : scanNode(w, node, writeAll)),
  withGradient: (_, __, ...inputs) => inputs.at(-1)!,
};

/**
 * Gemm's own transA is a sixth slower, since it transposes anew for each block of columns. The extra axis keeps the
 * runtime from folding this back into it.
 */
function transposedOnce(w: GraphWriter, matrix: string, shape: Shape): string {
  const transposed = w.node("Transpose", [reshape(w, matrix, [1, ...shape])], { perm: [0, 2, 1] });
  return reshape(w, transposed, shape.toReversed());
}

function zeros(w: GraphWriter, shape: Shape): string {
  return w.node("Expand", [w.constant({ shape: [], data: new Float32Array(1) }), w.shape(shape)]);
}

function reshape(w: GraphWriter, x: string, shape: Shape): string {
  // A single unknown size can be left for the runtime to infer, which saves computing it.
  const inferable = shape.filter((dim) => typeof dim !== "number").length <= 1;
  const target = inferable ? w.integers(shape.map((dim) => (typeof dim === "number" ? dim : -1))) : w.shape(shape);
  return w.node("Reshape", [x, target]);
}
