import { elementTypes, type Attribute } from "./schema";
import type { GraphWriter } from "./writer";

type Operand = Integers | number;

/** Arithmetic on 64-bit indexes, written straight to ONNX. Shapes broadcast, and nothing here has a gradient. */
export class Integers {
  constructor(
    private readonly writer: GraphWriter,
    readonly name: string,
  ) {}

  static of(writer: GraphWriter, value: number): Integers {
    return new Integers(writer, writer.integers([value], []));
  }

  plus = (other: Operand): Integers => this.apply("Add", [other]);
  minus = (other: Operand): Integers => this.apply("Sub", [other]);
  times = (other: Operand): Integers => this.apply("Mul", [other]);
  atMost = (other: Operand): Integers => this.apply("Min", [other]);
  atLeast = (other: Operand): Integers => this.apply("Max", [other]);
  /** 1 where it holds, and 0 elsewhere. */
  below = (other: Operand): Integers => this.apply("Less", [other]).cast("int64");
  equals = (other: Operand): Integers => this.apply("Equal", [other]).cast("int64");
  at = (indexes: Operand, axis = 0): Integers => this.apply("Gather", [indexes], { axis });
  cast = (type: keyof typeof elementTypes): Integers => this.apply("Cast", [], { to: elementTypes[type] });
  reshape = (...shape: number[]): Integers => this.apply("Reshape", [this.vector(shape)]);
  withAxis = (axis: number): Integers => this.apply("Unsqueeze", [this.vector([axis])]);
  size = (axis = 0): Integers => this.apply("Shape", []).at(axis);
  sum = (axis: number): Integers => this.apply("ReduceSum", [this.vector([axis])]);
  /** For each element of a vector, the sum of those before it. */
  sumsBefore = (): Integers => this.apply("CumSum", [0], { exclusive: 1 });

  /** 0, 1, … up to this scalar. */
  range(): Integers {
    return Integers.of(this.writer, 0).apply("Range", [this, 1]);
  }

  /** The rows and the columns of a matrix's nonzero elements, row by row. */
  whereSet(): [rows: Integers, columns: Integers] {
    const found = this.apply("NonZero", []);
    return [found.at(0), found.at(1)];
  }

  /** Joins along a new last axis. */
  beside(...others: Integers[]): Integers {
    const columns = others.map((other) => other.withAxis(-1));
    return this.withAxis(-1).apply("Concat", columns, { axis: -1 });
  }

  apply(operator: string, operands: readonly Operand[], attributes?: Record<string, Attribute>): Integers {
    const names = operands.map((value) => (typeof value === "number" ? Integers.of(this.writer, value) : value).name);
    return new Integers(this.writer, this.writer.node(operator, [this.name, ...names], attributes));
  }

  private vector(values: readonly number[]): Integers {
    return new Integers(this.writer, this.writer.integers(values));
  }
}
