import type { Weights } from "../models/pass";
import { Session, type Hardware } from "../runtime/session";
import { floats, sizeOf, zeroValues, type Floats, type Values } from "../tensor/values";
import { ArrayAdamW } from "./arrayAdamW";
import { carried, next, type StepGraph } from "./stepGraph";
import { groupOf, slotNames, useRows, type Step, type Stepper } from "./stepper";

/** Weights, moments and gradients stay in main memory, where the runtime reads and writes them in place. */
export class HostStepper implements Stepper {
  private session?: Session;
  private adamW?: ArrayAdamW;
  /** Kept from step to step, because fresh memory costs more than the update does. */
  private readonly gradients = new Map<string, Floats>();

  constructor(
    private readonly graphs: StepGraph,
    private readonly state: Weights,
    private readonly hardware: Hardware,
  ) {}

  async take(step: Step): Promise<number> {
    const { parameters } = this.graphs;
    const adamW = (this.adamW ??= await ArrayAdamW.create(this.hardware));
    const tables = useRows(parameters, step);
    const inUse = parameters.map(({ name }) =>
      slotNames(name).map((slot) => tables.get(name)?.read(this.state.get(slot)!) ?? this.state.get(slot)!),
    );
    const weights = new Map(parameters.map(({ name }, index) => [name, inUse[index]![0]!]));
    const gradients = parameters.map(({ name }) => this.zeroGradient(name, weights.get(name)!.shape));
    const loss = await this.addUp(step, weights, gradients);

    const squares = await adamW.sumOfSquares(gradients.map(({ data }) => data));
    for (const [index, parameter] of parameters.entries()) {
      const [{ name }, used] = [parameter, inUse[index]!];
      const [weight, m, v] = used.map(({ data }) => data) as [Float32Array, Float32Array, Float32Array];
      await adamW.update({ weight, m, v }, gradients[index]!.data, squares, step.coefficients[groupOf(parameter)]);
      slotNames(name).forEach((slot, at) => tables.get(name)?.write(this.state.get(slot)!, used[at]!));
    }
    return loss;
  }

  snapshot(): Promise<Weights> {
    return Promise.resolve(this.state);
  }

  async dispose(): Promise<void> {
    this.gradients.clear();
    await this.session?.dispose();
    await this.adamW?.dispose();
  }

  /** Adds each part's gradients to the given ones, and returns the sum of the losses. */
  private async addUp(step: Step, weights: Weights, gradients: readonly Floats[]): Promise<number> {
    const role = { carries: true, updates: false };
    this.session ??= await Session.create({ ...this.graphs.graph(role), inPlace: true }, this.hardware);
    const sums = this.graphs.parameters.map(({ name }, index) => [carried(name), gradients[index]!] as const);
    const partLoss = floats([0], []);
    const results = new Map([...sums.map(([name, sum]) => [next(name), sum] as const), ["loss", partLoss]]);
    let loss = 0;
    for (const part of step.parts) {
      const feeds = new Map<string, Values>([
        ...weights,
        ...sums,
        ...part,
        ["lossScale", floats([step.lossScale], [])],
      ]);
      await this.session.runInto(feeds, results);
      loss += partLoss.data[0]!;
    }
    return loss;
  }

  /** Only an embedding table's changes its size, with the rows in use. */
  private zeroGradient(name: string, shape: readonly number[]): Floats {
    const old = this.gradients.get(name)?.data;
    const gradient = old?.length === sizeOf(shape) ? floats(old.fill(0), shape) : zeroValues(shape);
    this.gradients.set(name, gradient);
    return gradient;
  }
}
