import { ints, zeroValues, type Floats, type Ints, type Values } from "../tensor/values";

/**
 * The rows of an embedding table that some batches use. Tables stay in main memory and only these rows enter a
 * graph: a step touches about one row in a hundred, and a large vocabulary would not fit a GPU buffer.
 */
export class TableRows {
  private readonly positions = new Map<number, number>();

  /** Notes the rows that the ids name, and returns ids that index those rows alone. */
  use(ids: Values): Ints {
    const { positions } = this;
    const positionOf = (id: number): number => positions.get(id) ?? positions.set(id, positions.size).size - 1;
    return ints(Int32Array.from(ids.data, positionOf), ids.shape);
  }

  read(table: Floats): Floats {
    const width = table.shape[1]!;
    const rows = zeroValues([this.positions.size, width]);
    for (const [id, position] of this.positions) rows.data.set(row(table, id), position * width);
    return rows;
  }

  write(table: Floats, rows: Floats): void {
    for (const [id, position] of this.positions) row(table, id).set(row(rows, position));
  }
}

export function row({ data, shape }: Floats, index: number): Float32Array {
  const width = shape.at(-1)!;
  return data.subarray(index * width, (index + 1) * width);
}
