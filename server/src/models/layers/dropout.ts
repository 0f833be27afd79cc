import { Tensor } from "../../tensor/tensor";
import { floats, ints, type Floats } from "../../tensor/values";
import type { Pass } from "../pass";
import { Random } from "../random";

/** A prime, so that a walk with any stride visits every chunk before it repeats one. */
const CHUNKS = 8191;
const CHUNK_SIZE = 32;

/**
 * WebGPU has no random operator, and the CPU's is slow and cannot be resumed. So a mask is pieced together from
 * a fixed pool of random chunks, along a walk whose start and stride are drawn for each use and each step.
 */
export function dropout(pass: Pass, x: Tensor, rate: number): Tensor {
  if (!pass.options.training || rate === 0) return x;
  const pool = pass.once(`dropout.pool.${rate}`, () => Tensor.constant(maskPool(rate)));
  const draw = (): Tensor =>
    pass.intInput(`dropout.${pass.inputs.size}`, [], (batch) => ints([1 + batch.random!.below(CHUNKS - 1)], []));
  return x.mul(Tensor.of("noise", [pool, draw(), draw()], x.shape, {}));
}

function maskPool(rate: number): Floats {
  const random = new Random("dropout", rate);
  const mask = new Float32Array(CHUNKS * CHUNK_SIZE).map(() => (random.fraction() < rate ? 0 : 1 / (1 - rate)));
  return floats(mask, [CHUNKS, CHUNK_SIZE]);
}
