import type { IndexHints, Primitive, PrimitivesOn } from "./primitives";
import { broadcast, fixed, product, sameShape, shapeError, type Dim, type Shape } from "./shape";
import { floats, type Values } from "./values";

export type DataType = "float32" | "int32";

/** A node of a graph. It holds no numbers: a runtime computes those from the graph's ONNX encoding. */
export class Tensor {
  private constructor(
    readonly op: Primitive,
    readonly inputs: readonly Tensor[],
    readonly attributes: Primitives[Primitive],
    readonly shape: Shape,
    readonly type: DataType,
  ) {}

  static of<P extends Primitive>(op: P, inputs: readonly Tensor[], shape: Shape, attributes: Primitives[P]): Tensor {
    return new Tensor(op, inputs, attributes, shape, "float32");
  }

  static input(name: string, shape: Shape, type: DataType = "float32"): Tensor {
    return new Tensor("input", [], { name }, shape, type);
  }

  static constant(values: Values): Tensor {
    return new Tensor(
      "constant",
      [],
      { values },
      values.shape,
      values.data instanceof Int32Array ? "int32" : "float32",
    );
  }

  static scalar(value: number): Tensor {
    return Tensor.constant(floats([value], []));
  }

  static zeros(shape: Shape): Tensor {
    return Tensor.of("zeros", [], shape, {});
  }

  /** Joins along an axis of fixed size. */
  static concat(parts: readonly Tensor[], axis = -1): Tensor {
    const first = parts[0]!;
    const along = first.axis(axis);
    if (!parts.every((part) => sameShape(part.shape.with(along, 0), first.shape.with(along, 0)))) {
      throw shapeError("concatenate", ...parts.map((part) => part.shape));
    }
    const size = parts.reduce((total, part) => total + fixed(part.shape[along]), 0);
    return parts.length === 1 ? first : Tensor.of("concat", parts, first.shape.with(along, size), { axis: along });
  }

  /** Joins along a new first axis. */
  static stack(parts: readonly Tensor[]): Tensor {
    const rows = parts.map((part) => part.reshape([1, ...part.shape]));
    return Tensor.concat(rows, 0);
  }

  /** The size of the first axis. */
  get rows(): Dim {
    return this.shape[0]!;
  }

  /** The size of the last axis, which must be fixed. */
  get width(): number {
    return fixed(this.shape.at(-1));
  }

  add(other: Tensor | number): Tensor {
    return this.combine("add", other);
  }

  sub(other: Tensor | number): Tensor {
    return this.combine("sub", other);
  }

  mul(other: Tensor | number): Tensor {
    return this.combine("mul", other);
  }

  div(other: Tensor | number): Tensor {
    return this.combine("div", other);
  }

  maximum(other: Tensor | number): Tensor {
    return this.combine("maximum", other);
  }

  greater(other: Tensor | number): Tensor {
    return this.combine("greater", other);
  }

  oneMinus(): Tensor {
    return Tensor.scalar(1).sub(this);
  }

  square(): Tensor {
    return this.mul(this);
  }

  /** Applies a function to every element. */
  map(op: "exp" | "sqrt" | "erf" | "tanh" | "sigmoid" | "relu" | "gelu"): Tensor {
    return Tensor.of(op, [this], this.shape, {});
  }

  /** Multiplies the last two axes. Any others are batch axes, equal on both sides. */
  matmul(other: Tensor, { transposeLeft = false, transposeRight = false } = {}): Tensor {
    const matrix = ({ shape }: Tensor, transposed: boolean): Dim[] =>
      transposed ? shape.slice(-2).reverse() : shape.slice(-2);
    const [rows, inner] = matrix(this, transposeLeft);
    const [otherInner, columns] = matrix(other, transposeRight);
    const batch = this.shape.slice(0, -2);
    if (inner !== otherInner || !sameShape(batch, other.shape.slice(0, -2))) {
      throw shapeError("multiply", this.shape, other.shape);
    }
    return Tensor.of("matmul", [this, other], [...batch, rows!, columns!], { transposeLeft, transposeRight });
  }

  /** x Wᵀ + b for a matrix x, with W as [out, in] like PyTorch's. */
  linear(weight: Tensor, bias: Tensor): Tensor {
    if (this.shape.length !== 2 || !sameShape(weight.shape, [bias.width, this.width])) {
      throw shapeError("apply a linear layer to", this.shape, weight.shape, bias.shape);
    }
    return Tensor.of("linear", [this, weight, bias], [this.rows, bias.width], {});
  }

  /** The same for a constant W, about twice as fast and to about two digits. */
  int8Linear(layer: Primitives["int8Linear"]): Tensor {
    return Tensor.of("int8Linear", [this], [this.rows, layer.bias.data.length], layer);
  }

  /** The summed axes stay, with size 1. */
  sum(...axes: number[]): Tensor {
    const summed = axes.map((axis) => this.axis(axis));
    const shape = this.shape.map((dim, axis) => (summed.includes(axis) ? 1 : dim));
    return summed.length === 0 ? this : Tensor.of("sum", [this], shape, { axes: summed });
  }

  /** The sum of every element, as a scalar. */
  total(): Tensor {
    return this.sum(...this.shape.keys()).reshape([]);
  }

  /** The axis stays, with size 1. */
  max(axis: number): Tensor {
    return Tensor.of("max", [this], this.shape.with(axis, 1), { axis: this.axis(axis) });
  }

  /** Over the last axis. */
  softmax(): Tensor {
    return Tensor.of("softmax", [this], this.shape, {});
  }

  /** Over the last axis, which stays with size 1. */
  logSumExp(): Tensor {
    return Tensor.of("logSumExp", [this], this.shape.with(-1, 1), {});
  }

  logSoftmax(): Tensor {
    return this.sub(this.logSumExp());
  }

  layerNorm(gain: Tensor, bias: Tensor, epsilon: number): Tensor {
    return Tensor.of("layerNorm", [this, gain, bias], this.shape, { epsilon });
  }

  reshape(shape: Shape): Tensor {
    if (product(shape) !== product(this.shape)) throw shapeError("reshape between", this.shape, shape);
    return sameShape(shape, this.shape) ? this : Tensor.of("reshape", [this], shape, {});
  }

  /** Merges every axis but the last. */
  asMatrix(): Tensor {
    return this.reshape([product(this.shape.slice(0, -1)), this.shape.at(-1)!]);
  }

  expand(shape: Shape): Tensor {
    return sameShape(shape, this.shape) ? this : Tensor.of("expand", [this], broadcast(this.shape, shape), {});
  }

  transpose(...order: number[]): Tensor {
    const shape = order.map((axis) => this.shape[axis]!);
    return Tensor.of("transpose", [this], shape, { order });
  }

  /** Along an axis of fixed size. */
  slice(axis: number, from: number, to: number): Tensor {
    return Tensor.of("slice", [this], this.shape.with(axis, to - from), { axis: this.axis(axis), from, to });
  }

  /** Equal parts of the last axis. */
  split(count: number): Tensor[] {
    const width = this.width / count;
    return Array.from({ length: count }, (_, part) => this.slice(-1, part * width, (part + 1) * width));
  }

  /** With zeros, along an axis of fixed size. */
  pad(axis: number, before: number, after: number): Tensor {
    const shape = this.shape.with(axis, before + fixed(this.shape.at(axis)) + after);
    return Tensor.of("pad", [this], shape, { axis: this.axis(axis), before, after });
  }

  /** Row i becomes row i + by. Vacated rows are zero. */
  shiftRows(by: number): Tensor {
    return by === 0 ? this : Tensor.of("shiftRows", [this], this.shape, { by });
  }

  /** Rows of a matrix, in the shape of `indexes`. */
  gatherRows(indexes: Tensor, hints: IndexHints<Tensor> = {}): Tensor {
    if (this.shape.length !== 2) throw shapeError("gather rows of", this.shape);
    return Tensor.of("gatherRows", [this, indexes], [...indexes.shape, this.width], hints);
  }

  /** The reverse of gathering: adds each of these rows to the row of a zero matrix that its index names. */
  scatterRows(indexes: Tensor, rows: Dim, { distinct }: IndexHints<Tensor> = {}): Tensor {
    if (!sameShape(this.shape.slice(0, -1), indexes.shape)) throw shapeError("scatter", this.shape, indexes.shape);
    return Tensor.of("scatterRows", [this, indexes], [rows, this.width], { distinct });
  }

  private combine(op: "add" | "sub" | "mul" | "div" | "maximum" | "greater", other: Tensor | number): Tensor {
    const right = typeof other === "number" ? Tensor.scalar(other) : other;
    return Tensor.of(op, [this, right], broadcast(this.shape, right.shape), {});
  }

  private axis(axis: number): number {
    return axis < 0 ? axis + this.shape.length : axis;
  }
}

/** Everything that the outputs depend on, each tensor after its inputs. The search stops at what `known` accepts. */
export function topologicalOrder(outputs: readonly Tensor[], known?: (tensor: Tensor) => boolean): Tensor[] {
  const order: Tensor[] = [];
  const seen = new Set<Tensor>();
  // An explicit stack, because a deep model's graph is deeper than the call stack.
  const stack = outputs.toReversed().map((tensor) => ({ tensor, expanded: false }));
  for (let top = stack.pop(); top; top = stack.pop()) {
    const { tensor, expanded } = top;
    if (expanded) order.push(tensor);
    if (expanded || seen.has(tensor) || known?.(tensor)) continue;
    seen.add(tensor);
    stack.push({ tensor, expanded: true });
    for (const input of tensor.inputs.toReversed()) stack.push({ tensor: input, expanded: false });
  }
  return order;
}

export type Primitives = PrimitivesOn<Tensor>;

/** A tensor known to come from one primitive. */
export type Node<P extends Primitive> = Tensor & { readonly op: P; readonly attributes: Primitives[P] };
