import type { Dim, Shape } from "../tensor/shape";
import { Tensor } from "../tensor/tensor";
import { floats, ints, type Floats, type Ints, type Values } from "../tensor/values";
import type { Batch } from "./batch";
import type { Initializer } from "./initializers";

export type Weights = ReadonlyMap<string, Floats>;

/** Where a parameter's first values come from: a formula, or a tensor of the pretrained checkpoint. */
export type Source = Initializer | { readonly pretrained: string };

export interface Parameter {
  readonly name: string;
  readonly shape: readonly number[];
  readonly source: Source;
  /** The graph's input for it. For an embedding table, that holds only the rows which a batch uses. */
  readonly tensor: Tensor;
  /** For an embedding table, the name of the input that indexes it. */
  readonly indexedBy?: string;
}

export interface Input {
  readonly tensor: Tensor;
  feed(batch: Batch): Values;
}

export interface PassOptions {
  readonly training?: boolean;
  /** Weights to build into the graph. All others become its inputs. */
  readonly constants?: Weights;
  /** Take the frozen part of the encoder from the batch instead of computing it. */
  readonly frozenIsCached?: boolean;
  /** For each constant matrix that is to be applied in 8-bit integers, a typical row of its input. */
  readonly centres?: Weights;
}

/**
 * One pass through a model's formulas, which yields a graph. The model declares parameters and inputs where it
 * uses them, each input with the way to compute it from a batch. One definition serves training and prediction.
 */
export class Pass {
  readonly parameters = new Map<string, Parameter>();
  readonly inputs = new Map<string, Input>();
  /** The matrices that the model allows to be applied in 8-bit integers, each with its input. */
  readonly roundable = new Map<string, Tensor>();
  private readonly shared = new Map<string, Tensor>();

  constructor(readonly options: PassOptions = {}) {}

  /** All that the graph must be fed. */
  get graphInputs(): Tensor[] {
    return [...this.parameters.values(), ...this.inputs.values()].map(({ tensor }) => tensor);
  }

  feeds(batch: Batch): Map<string, Values> {
    return new Map([...this.inputs].map(([name, input]) => [name, input.feed(batch)]));
  }

  parameter(name: string, shape: readonly number[], source: Source): Tensor {
    return this.declare({ name, shape, source, tensor: Tensor.input(name, shape) });
  }

  /** Looks up one row of a large table for each id. */
  embed(
    table: { name: string; shape: readonly [number, number]; source: Source },
    rows: Dim,
    idsOf: (batch: Batch) => ArrayLike<number>,
  ): Tensor {
    const indexedBy = `${table.name}.ids`;
    const tensor = Tensor.input(table.name, [`${table.name}.used`, table.shape[1]]);
    return this.declare({ ...table, tensor, indexedBy }).gatherRows(this.indexes(indexedBy, rows, idsOf));
  }

  /** An input vector of integers. */
  indexes(name: string, size: Dim, compute: (batch: Batch) => ArrayLike<number>): Tensor {
    return this.intInput(name, [size], (batch) => ints(compute(batch)));
  }

  /** An input of one number a row, shaped to scale or shift the rows of a matrix. */
  column(name: string, rows: Dim, compute: (batch: Batch) => ArrayLike<number>): Tensor {
    return this.floatInput(name, [rows], (batch) => floats(compute(batch))).reshape([rows, 1]);
  }

  intInput(name: string, shape: Shape, feed: (batch: Batch) => Ints): Tensor {
    return this.input(name, { tensor: Tensor.input(name, shape, "int32"), feed });
  }

  floatInput(name: string, shape: Shape, feed: (batch: Batch) => Floats): Tensor {
    return this.input(name, { tensor: Tensor.input(name, shape), feed });
  }

  /** Builds a tensor the first time that its name is asked for. */
  once(name: string, build: () => Tensor): Tensor {
    if (!this.shared.has(name)) this.shared.set(name, build());
    return this.shared.get(name)!;
  }

  private input(name: string, input: Input): Tensor {
    return this.once(name, () => {
      this.inputs.set(name, input);
      return input.tensor;
    });
  }

  private declare(parameter: Parameter): Tensor {
    return this.once(parameter.name, () => {
      const constant = this.options.constants?.get(parameter.name);
      if (constant) return Tensor.constant(constant);
      this.parameters.set(parameter.name, parameter);
      return parameter.tensor;
    });
  }
}
