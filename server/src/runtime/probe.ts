import type { ProbeRequest, Workload } from "../protocol/devices";
import { gradients } from "../tensor/gradients";
import { lstmRecurrence } from "../tensor/lstm";
import { Tensor } from "../tensor/tensor";
import { floats, sizeOf } from "../tensor/values";
import { Session } from "./session";

/** The first compiles the GPU's shaders. */
const TRIALS = 2;

const constant = (...shape: number[]): Tensor =>
  Tensor.constant(floats(new Float32Array(sizeOf(shape)).fill(0.001), shape));

const workloads: Record<Workload, (scale: Tensor) => Tensor> = {
  recurrent: (scale) => lstmRecurrence(constant(8, 32, 512).mul(scale), constant(512, 128)),
  transformer: (scale) => constant(512, 384).mul(scale).linear(constant(1536, 384), constant(1536)).map("gelu"),
};

/** The best time in milliseconds of a small forward and backward pass. Throws if the device cannot compute it. */
export async function timeWorkload({ device, threads, workload }: ProbeRequest): Promise<number> {
  const scale = Tensor.input("scale", []);
  const y = workload ? workloads[workload](scale) : scale;
  const outputs = new Map([["gradient", gradients(y.square().total(), [scale])[0]!]]);
  const session = await Session.create({ inputs: [scale], outputs }, { device, threads });

  let best = Infinity;
  for (let trial = 0; trial < TRIALS; trial++) {
    const started = performance.now();
    const { values } = await session.run(new Map([["scale", floats([1], [])]]));
    best = Math.min(best, performance.now() - started);
    if (!(values.get("gradient")!.data[0]! > 0)) throw new Error("it computed a wrong result");
  }
  await session.dispose();
  return best;
}
