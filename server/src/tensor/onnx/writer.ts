import { factorsOf, type Dim, type Shape } from "../shape";
import type { Tensor } from "../tensor";
import type { Values } from "../values";
import { attributeMessage, elementTypes, type Attribute, type OnnxGraph } from "./schema";

/** As a bound of a slice. */
export const END = Number.MAX_SAFE_INTEGER;

/** Collects the nodes of one ONNX graph, or of a loop's body inside another. */
export class GraphWriter {
  readonly graph: OnnxGraph;
  private readonly names = new Map<Tensor, string>();
  private readonly written = new Map<string, string[]>();
  private count = 0;

  constructor(
    readonly loopSteps?: number,
    private readonly outer?: GraphWriter,
  ) {
    this.graph = { name: outer?.freshName("body") ?? "nestling", nodes: [], initializers: [], inputs: [], outputs: [] };
  }

  body(): GraphWriter {
    return new GraphWriter(this.loopSteps, this);
  }

  nameOf(tensor: Tensor): string | undefined {
    return this.names.get(tensor) ?? this.outer?.nameOf(tensor);
  }

  setName(tensor: Tensor, name: string): void {
    this.names.set(tensor, name);
  }

  addInput(tensor: Tensor, name = this.freshName("in")): void {
    this.setName(tensor, name);
    this.graph.inputs.push(port(name, tensor));
  }

  addOutput(tensor: Tensor, name = this.freshName("out")): void {
    this.graph.nodes.push({ operator: "Identity", inputs: [this.nameOf(tensor)], outputs: [name] });
    this.graph.outputs.push(port(name, tensor));
  }

  addEmptySequence(output: string): void {
    this.graph.nodes.push({ operator: "SequenceEmpty", outputs: [output] });
    this.graph.outputs.push({ name: output });
  }

  /** Adds a node and returns the name of its last output. An operator outside the standard comes with its domain. */
  node(name: string, inputs: readonly string[], attributes: Record<string, Attribute> = {}, count = 1): string {
    const [, domain, operator] = /^(?:(.+)\.)?(\w+)$/.exec(name) as unknown as [string, string | undefined, string];
    const outputs = Array.from({ length: count }, () => this.freshName(operator));
    const messages = Object.entries(attributes).map(([name, value]) => attributeMessage(name, value));
    this.graph.nodes.push({ operator, domain, name: outputs[0], inputs, outputs, attributes: messages });
    return outputs.at(-1)!;
  }

  slice(x: string, axis: number, from: number, to: number): string {
    return this.node("Slice", [x, this.integers([from]), this.integers([to]), this.integers([axis])]);
  }

  pad(x: string, shape: Shape, axis: number, before: number, after: number): string {
    const none = shape.map(() => 0);
    return this.node("Pad", [x, this.integers([...none.with(axis, before), ...none.with(axis, after)])]);
  }

  constant({ shape, data }: Values): string {
    return this.initializer(data, data instanceof Int32Array ? elementTypes.int32 : elementTypes.float32, shape);
  }

  bytes(data: Int8Array | Uint8Array, shape: readonly number[]): string {
    return this.initializer(data, data instanceof Int8Array ? elementTypes.int8 : elementTypes.uint8, shape);
  }

  /** Writes some nodes the first time that their key is asked for. */
  once(key: string, write: () => string[]): string[] {
    if (!this.written.has(key)) this.written.set(key, write());
    return this.written.get(key)!;
  }

  /** Axes, sizes and bounds, which ONNX wants as 64-bit integers. */
  integers(values: readonly number[], shape = [values.length]): string {
    return this.initializer(BigInt64Array.from(values, BigInt), elementTypes.int64, shape);
  }

  /** A shape as a vector, with its symbols read off the graph's inputs at run time. */
  shape(shape: Shape): string {
    if (shape.every((dim) => typeof dim === "number")) return this.integers(shape);
    const sizes = shape.map((dim) => this.size(dim));
    return this.node("Concat", sizes, { axis: 0 });
  }

  private size(dim: Dim): string {
    return this.once(`size:${dim}`, () => {
      const { coefficient, symbols } = factorsOf(dim);
      const factors = symbols.map((symbol) => this.symbol(symbol));
      if (coefficient !== 1 || factors.length === 0) factors.push(this.integers([coefficient]));
      return [factors.reduce((left, right) => this.node("Mul", [left, right]))];
    })[0]!;
  }

  private symbol(symbol: string): string {
    for (const [tensor, name] of this.names) {
      const axis = tensor.shape.indexOf(symbol);
      if (tensor.op === "input" && axis >= 0) return this.node("Shape", [name], { start: axis, end: axis + 1 });
    }
    throw new Error(`No input of the graph has the size "${symbol}"`);
  }

  private initializer(data: ArrayBufferView, type: number, shape: readonly number[]): string {
    const name = this.freshName("constant");
    const bytes = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
    this.graph.initializers.push({ name, type, shape, bytes });
    return name;
  }

  private freshName(prefix: string): string {
    return this.outer?.freshName(prefix) ?? `${prefix}_${this.count++}`;
  }
}

function port(name: string, { type, shape }: Tensor): object {
  const dims = shape.map((dim) => (typeof dim === "number" ? { size: dim } : { symbol: dim }));
  return { name, type: { tensor: { type: elementTypes[type], shape: { dims } } } };
}
