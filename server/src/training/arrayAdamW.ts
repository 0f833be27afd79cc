import { Session, type Hardware } from "../runtime/session";
import { Tensor } from "../tensor/tensor";
import { floats, type Floats } from "../tensor/values";
import { adamW, clippingFactor, type Coefficients, type Slot } from "./adamW";

/** Elements at a time: few enough to stay in the processor's cache over AdamW's dozen passes, and enough for all cores. */
const CHUNK = 2 ** 19;

/** AdamW on arrays in main memory. The runtime does it in place, on all its threads. */
export class ArrayAdamW {
  private constructor(private readonly sessions: Readonly<Record<"square" | "adamW", Session>>) {}

  static async create({ threads }: Hardware): Promise<ArrayAdamW> {
    const compile = (inputs: Tensor[], outputs: Record<string, Tensor>): Promise<Session> =>
      Session.create({ inputs, outputs: new Map(Object.entries(outputs)), inPlace: true }, { device: "cpu", threads });
    const array = (name: string): Tensor => Tensor.input(name, ["size"]);
    const scalar = (name: string): Tensor => Tensor.input(name, []);
    const [gradient, squares] = [array("gradient"), scalar("squares")];
    const slot = { weight: array("weight"), m: array("m"), v: array("v") };
    const k = { decay: scalar("decay"), stepSize: scalar("stepSize"), epsilon: scalar("epsilon") };

    const row = gradient.reshape([1, "size"]);
    const next = adamW(slot, gradient.mul(clippingFactor(squares)), k);
    return new ArrayAdamW({
      square: await compile([gradient], { squares: row.matmul(row, { transposeRight: true }).reshape([]) }),
      adamW: await compile([gradient, squares, ...Object.values(slot), ...Object.values(k)], {
        nextWeight: next.weight,
        nextM: next.m,
        nextV: next.v,
      }),
    });
  }

  async sumOfSquares(gradients: readonly Float32Array[]): Promise<number> {
    const squares = floats([0], []);
    let total = 0;
    for (const gradient of gradients) {
      await this.run("square", { gradient: floats(gradient) }, { squares });
      total += squares.data[0]!;
    }
    return total;
  }

  /** @param squares Of all the step's gradients, which are clipped by that. */
  async update(
    slot: Slot<Float32Array>,
    gradient: Float32Array,
    squares: number,
    k: Coefficients<number>,
  ): Promise<void> {
    const scalars = Object.fromEntries(Object.entries({ squares, ...k }).map(([name, x]) => [name, floats([x], [])]));
    for (let from = 0; from < gradient.length; from += CHUNK) {
      const chunk = (array: Float32Array): Floats => floats(array.subarray(from, from + CHUNK));
      const [weight, m, v] = [chunk(slot.weight), chunk(slot.m), chunk(slot.v)];
      const feeds = { weight, m, v, gradient: chunk(gradient), ...scalars };
      await this.run("adamW", feeds, { nextWeight: weight, nextM: m, nextV: v });
    }
  }

  async dispose(): Promise<void> {
    for (const session of Object.values(this.sessions)) await session.dispose();
  }

  private run(
    name: keyof typeof this.sessions,
    feeds: Record<string, Floats>,
    results: Record<string, Floats>,
  ): Promise<void> {
    return this.sessions[name].runInto(new Map(Object.entries(feeds)), new Map(Object.entries(results)));
  }
}
