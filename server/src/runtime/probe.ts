import type { ProbeRequest, Workload } from "../protocol/devices";
import { gradients } from "../tensor/gradients";
import { lstmRecurrence } from "../tensor/lstm";
import { Tensor } from "../tensor/tensor";
import { floats, sizeOf, zeroValues, type Floats } from "../tensor/values";
import { Session } from "./session";

/** The first compiles the GPU's shaders. */
const LEAST_TRIALS = 2;
const LEAST_MILLISECONDS = 150;

const filled = (...shape: number[]): Floats => floats(new Float32Array(sizeOf(shape)).fill(0.001), shape);
const constant = (...shape: number[]): Tensor => Tensor.constant(filled(...shape));
const backward = (y: Tensor, scale: Tensor): Tensor => gradients(y.square().total(), [scale])[0]!;

/** Each gives a positive number. */
const workloads: Record<Workload, (scale: Tensor) => Tensor> = {
  recurrent: (scale) => backward(lstmRecurrence(constant(8, 32, 512).mul(scale), constant(512, 128)), scale),
  transformer: (scale) =>
    backward(constant(512, 384).mul(scale).linear(constant(1536, 384), constant(1536)).map("gelu"), scale),
  frozen: (scale) =>
    constant(512, 768)
      .mul(scale)
      .int8Linear({ weight: filled(1536, 768), bias: filled(1536), centre: zeroValues([768]) })
      .map("gelu")
      .total(),
};

/** The best time in milliseconds of a small piece of work. Throws if the device cannot compute it. */
export async function timeWorkload({ device, threads, workload }: ProbeRequest): Promise<number> {
  const scale = Tensor.input("scale", []);
  const outputs = new Map([["result", workload ? workloads[workload](scale) : backward(scale, scale)]]);
  const session = await Session.create({ inputs: [scale], outputs }, { device, threads });

  let best = Infinity;
  const end = performance.now() + LEAST_MILLISECONDS;
  for (let trial = 0; trial < LEAST_TRIALS || performance.now() < end; trial++) {
    const started = performance.now();
    const { values } = await session.run(new Map([["scale", floats([1], [])]]));
    best = Math.min(best, performance.now() - started);
    if (!(values.get("result")!.data[0]! > 0)) throw new Error("it computed a wrong result");
  }
  await session.dispose();
  return best;
}
