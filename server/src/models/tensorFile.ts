import { closeSync, openSync, readSync } from "node:fs";
import { messageOf, UserError } from "../base/errors";
import { widenBfloat16, widenFloat16 } from "../tensor/halfPrecision";
import { sizeOf, type Floats } from "../tensor/values";

/** Where a tensor lies in a file. */
export interface StoredTensor {
  /** As safetensors spells it. */
  readonly dtype: string;
  readonly shape: readonly number[];
  /** In bytes from the start of the file. */
  readonly start: number;
  readonly end: number;
  /** A matrix that is stored column by column. */
  readonly isTransposed?: boolean;
}

interface FloatType {
  readonly bytes: number;
  readonly widen?: (halves: Uint16Array, numbers: Float32Array) => void;
}

export const floatTypes: ReadonlyMap<string, FloatType> = new Map([
  ["F32", { bytes: 4 }],
  ["BF16", { bytes: 2, widen: widenBfloat16 }],
  ["F16", { bytes: 2, widen: widenFloat16 }],
]);

/** A file of tensors in any format, once it is known where they lie. They are read on demand. */
export class TensorFile {
  /** @param remedy What the user can do if the file is damaged. */
  constructor(
    readonly path: string,
    protected readonly remedy: string,
    private readonly tensors: ReadonlyMap<string, StoredTensor>,
  ) {}

  get names(): string[] {
    return [...this.tensors.keys()];
  }

  /** The number of values in a tensor that the file has. */
  sizeOf(name: string): number {
    return sizeOf(this.tensors.get(name)!.shape);
  }

  /**
   * As float32, whichever floating-point type is stored.
   * @param into Memory of the tensor's size, to spare an allocation.
   */
  read(name: string, expectedShape?: readonly number[], into?: Float32Array): Floats {
    return withFile(this.path, this.remedy, (file) => {
      const tensor = this.tensors.get(name);
      if (!tensor) throw new Error(`it has no tensor ${name}`);
      const { dtype, shape, start, end } = tensor;
      const type = floatTypes.get(dtype);
      if (!type) throw new Error(`${name} has the unsupported type ${dtype}`);
      if (end - start !== sizeOf(shape) * type.bytes) throw new Error(`${name} does not fill its shape`);
      if (expectedShape && shape.join() !== expectedShape.join()) {
        throw new Error(`${name} is [${shape.join(", ")}] where [${expectedShape.join(", ")}] is expected`);
      }
      // Narrower numbers are read into the end of the result, and widened where they lie.
      const data = into ?? new Float32Array(sizeOf(shape));
      const offset = data.byteOffset + data.byteLength - (end - start);
      readInto(new Uint8Array(data.buffer, offset, end - start), file, start);
      type.widen?.(new Uint16Array(data.buffer, offset, data.length), data);
      if (tensor.isTransposed) sortIntoRows(data, shape[0]!, shape[1]!);
      return { shape, data };
    });
  }
}

/** Whatever `use` throws is told as the reason why the file cannot be read. */
export function withFile<T>(path: string, remedy: string, use: (file: number) => T): T {
  let file: number | undefined;
  try {
    file = openSync(path, "r");
    return use(file);
  } catch (error) {
    throw unreadable(path, error, remedy);
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

export function unreadable(path: string, cause: unknown, remedy: string): UserError {
  return new UserError(`${path} cannot be read: ${messageOf(cause).replace(/\.$/, "")}.`, remedy);
}

export function readInto<Bytes extends Uint8Array>(bytes: Bytes, file: number, position: number): Bytes {
  const { length } = bytes;
  for (let done = 0; done < length;) {
    const read = readSync(file, bytes, done, Math.min(length - done, 2 ** 30), position + done);
    if (read === 0) throw new Error("it is cut short");
    done += read;
  }
  return bytes;
}

function sortIntoRows(data: Float32Array, rows: number, columns: number): void {
  const byColumn = data.slice();
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) data[row * columns + column] = byColumn[column * rows + row]!;
  }
}
