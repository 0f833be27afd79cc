/** Numbers in memory, in row-major order. */
export interface Values<Data extends Float32Array | Int32Array = Float32Array | Int32Array> {
  readonly shape: readonly number[];
  readonly data: Data;
}

export type Floats = Values<Float32Array>;
export type Ints = Values<Int32Array>;

export function floats(data: ArrayLike<number>, shape: readonly number[] = [data.length]): Floats {
  return { shape, data: data instanceof Float32Array ? data : Float32Array.from(data) };
}

export function ints(data: ArrayLike<number>, shape: readonly number[] = [data.length]): Ints {
  return { shape, data: data instanceof Int32Array ? data : Int32Array.from(data) };
}

export function zeroValues(shape: readonly number[]): Floats {
  return { shape, data: new Float32Array(sizeOf(shape)) };
}

export function sizeOf(shape: readonly number[]): number {
  return shape.reduce((size, dim) => size * dim, 1);
}
