import type { Weights } from "../models/pass";
import { Session, type Hardware } from "../runtime/session";
import { floats, sizeOf, zeroValues, type Floats, type Values } from "../tensor/values";
import { ArrayOptimizer } from "./arrayOptimizer";
import { carried, next, type StepGraph } from "./stepGraph";
import { groupOf, slotNames, useRows, type Step, type Stepper } from "./stepper";

/** Weights, moments and gradients stay in main memory, where the runtime reads and writes them in place. */
export class HostStepper implements Stepper {
  private session?: Session;
  private optimizer?: ArrayOptimizer;
  /** Kept from step to step, because fresh memory costs more than the update does. */
  private readonly buffers = new Map<string, Floats>();

  constructor(
    private readonly graphs: StepGraph,
    private readonly state: Weights,
    private readonly hardware: Hardware,
  ) {}

  async take(step: Step): Promise<number> {
    const { parameters } = this.graphs;
    const optimizer = (this.optimizer ??= await ArrayOptimizer.create(this.hardware));
    const tables = useRows(parameters, step);
    const inUse = parameters.map(({ name }) =>
      slotNames(name).map((slot) => tables.get(name)?.read(this.state.get(slot)!) ?? this.state.get(slot)!),
    );
    const weights = new Map(parameters.map(({ name }, index) => [name, inUse[index]![0]!]));
    const { loss, gradients } = await this.gradients(step, weights, optimizer);

    const squares = await optimizer.sumOfSquares(gradients);
    for (const [index, parameter] of parameters.entries()) {
      const [{ name }, used] = [parameter, inUse[index]!];
      const [weight, m, v] = used.map(({ data }) => data) as [Float32Array, Float32Array, Float32Array];
      await optimizer.update({ weight, m, v }, gradients[index]!, squares, step.coefficients[groupOf(parameter)]);
      slotNames(name).forEach((slot, at) => tables.get(name)?.write(this.state.get(slot)!, used[at]!));
    }
    return loss;
  }

  snapshot(): Promise<Weights> {
    return Promise.resolve(this.state);
  }

  async dispose(): Promise<void> {
    this.buffers.clear();
    await this.session?.dispose();
    await this.optimizer?.dispose();
  }

  private async gradients(
    step: Step,
    weights: Weights,
    optimizer: ArrayOptimizer,
  ): Promise<{ loss: number; gradients: Float32Array[] }> {
    this.session ??= await Session.create(
      { ...this.graphs.graph({ carries: false, updates: false }), inPlace: true },
      this.hardware,
    );
    const buffersFor = (use: "sum" | "part"): Map<string, Floats> =>
      new Map([...weights].map(([name, { shape }]) => [next(carried(name)), this.buffer(`${use}:${name}`, shape)]));
    const [sums, partLoss] = [buffersFor("sum"), floats([0], [])];
    let loss = 0;
    for (const [index, part] of step.parts.entries()) {
      const feeds = new Map<string, Values>([...weights, ...part, ["lossScale", floats([step.lossScale], [])]]);
      const results = index === 0 ? sums : buffersFor("part");
      await this.session.runInto(feeds, new Map([...results, ["loss", partLoss]]));
      loss += partLoss.data[0]!;
      if (index > 0) for (const [name, { data }] of results) await optimizer.addTo(sums.get(name)!.data, data);
    }
    return { loss, gradients: [...sums.values()].map(({ data }) => data) };
  }

  /** Only an embedding table's changes its size, with the rows in use. */
  private buffer(key: string, shape: readonly number[]): Floats {
    if (this.buffers.get(key)?.data.length !== sizeOf(shape)) this.buffers.set(key, zeroValues(shape));
    return this.buffers.get(key)!;
  }
}
