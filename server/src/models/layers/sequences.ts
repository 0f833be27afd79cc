import { sum } from "../../base/collections";
import type { Tensor } from "../../tensor/tensor";
import { floats, ints } from "../../tensor/values";
import { largest, sentenceLengths, startsOf, type Batch } from "../batch";
import type { Pass } from "../pass";

/** Finite, since −∞ would make gradients NaN. */
export const MASKED = -1e9;

/** The packed row that a padded cell holds. Padding repeats a real row. */
type RowAt = (sequence: number, position: number) => number;

/** How the sequences lie in a padded grid. */
interface Layout {
  readonly name: string;
  readonly timeFirst?: boolean;
  readonly backward?: boolean;
}

/**
 * Sequences of unequal length. They are kept packed, as rows of one matrix, so that most layers compute no padding.
 * Attention and recurrence pad them for a moment.
 */
export class Sequences {
  /** The symbol for the length of the longest. */
  readonly longest: string;

  /**
   * @param rows The symbol for their total length.
   * @param count The symbol for their number.
   * @param name Tells apart two ways of dividing the same rows.
   */
  constructor(
    private readonly pass: Pass,
    readonly rows: string,
    readonly count: string,
    private readonly lengthsOf: (batch: Batch) => readonly number[],
    private readonly name = rows,
  ) {
    this.longest = `${name}.longest`;
  }

  static ofWords(pass: Pass): Sequences {
    return new Sequences(pass, "words", "sentences", sentenceLengths);
  }

  /** [rows, H] to [count, longest, H]. The padding must not reach the loss: no gradient comes back from it. */
  pad(x: Tensor): Tensor {
    return this.toGrid(x, { name: this.name });
  }

  /** [count, longest, H] to [rows, H]. */
  pack(x: Tensor): Tensor {
    return this.fromGrid(x, { name: this.name });
  }

  /** Applies a recurrence, which takes and gives [time, count, H], to each sequence in either direction. */
  recur(x: Tensor, backward: boolean, recurrence: (steps: Tensor) => Tensor): Tensor {
    const layout = { name: `${this.name}.${backward ? "backward" : "forward"}`, timeFirst: true, backward };
    return this.fromGrid(recurrence(this.toGrid(x, layout)), layout);
  }

  /** [count, longest]: 0 at real positions, and very negative at padding. */
  mask(): Tensor {
    return this.pass.floatInput(`${this.name}.mask`, [this.count, this.longest], (batch) => {
      const lengths = this.lengthsOf(batch);
      const longest = largest(lengths);
      const mask = new Float32Array(lengths.length * longest);
      lengths.forEach((length, index) => mask.fill(MASKED, index * longest + length, (index + 1) * longest));
      return floats(mask, [lengths.length, longest]);
    });
  }

  private toGrid(x: Tensor, layout: Layout): Tensor {
    return x.gatherRows(this.grid(layout), { inverse: this.pass.options.training ? this.cells(layout) : undefined });
  }

  private fromGrid(x: Tensor, layout: Layout): Tensor {
    return x.asMatrix().gatherRows(this.cells(layout), { distinct: true });
  }

  /** For each cell of the padded grid, its packed row. */
  private grid({ name, timeFirst = false, backward = false }: Layout): Tensor {
    const arrange = <T>(count: T, longest: T): T[] => (timeFirst ? [longest, count] : [count, longest]);
    return this.pass.intInput(`${name}.padded`, arrange(this.count, this.longest), (batch) => {
      const lengths = this.lengthsOf(batch);
      const [longest, rowAt, cellAt] = [largest(lengths), rowFinder(lengths, backward), cellFinder(lengths, timeFirst)];
      const grid = new Int32Array(lengths.length * longest);
      for (const sequence of lengths.keys()) {
        for (let step = 0; step < longest; step++) grid[cellAt(sequence, step)] = rowAt(sequence, step);
      }
      return ints(grid, arrange(lengths.length, longest));
    });
  }

  /** For each packed row, its cell of the padded grid. */
  private cells({ name, timeFirst = false, backward = false }: Layout): Tensor {
    return this.pass.indexes(`${name}.packed`, this.rows, (batch) => {
      const lengths = this.lengthsOf(batch);
      const [rowAt, cellAt] = [rowFinder(lengths, backward), cellFinder(lengths, timeFirst)];
      const cells = new Int32Array(sum(lengths));
      lengths.forEach((length, sequence) => {
        for (let step = 0; step < length; step++) cells[rowAt(sequence, step)] = cellAt(sequence, step);
      });
      return cells;
    });
  }
}

function rowFinder(lengths: readonly number[], backward: boolean): RowAt {
  const starts = startsOf(lengths);
  return (sequence, step) => {
    const last = lengths[sequence]! - 1;
    const position = Math.min(step, last);
    return starts[sequence]! + (backward ? last - position : position);
  };
}

function cellFinder(lengths: readonly number[], timeFirst: boolean): (sequence: number, step: number) => number {
  const longest = largest(lengths);
  return (sequence, step) => (timeFirst ? step * lengths.length + sequence : sequence * longest + step);
}
