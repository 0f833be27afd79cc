import type { Weights } from "../models/pass";
import { Session, type Hardware } from "../runtime/session";
import { floats, type Values } from "../tensor/values";
import { fastestAdamW } from "./adamWInPlace";
import { clippingFactor } from "./optimizer";
import { carried, next, type StepGraph } from "./stepGraph";
import { groupOf, slotNames, useRows, type Step, type Stepper } from "./stepper";

/**
 * The runtime gives the gradients, and the weights are updated in place in main memory. The runtime copies whatever
 * it returns, and copying new weights and moments would take longer than computing them here does.
 */
export class HostStepper implements Stepper {
  private readonly update = fastestAdamW();
  private session?: Session;

  constructor(
    private readonly graphs: StepGraph,
    private readonly state: Weights,
    private readonly hardware: Hardware,
  ) {}

  async take(step: Step): Promise<number> {
    const { parameters } = this.graphs;
    const tables = useRows(parameters, step);
    const inUse = parameters.map(({ name }) =>
      slotNames(name).map((slot) => tables.get(name)?.read(this.state.get(slot)!) ?? this.state.get(slot)!),
    );
    const weights = new Map(parameters.map(({ name }, index) => [name, inUse[index]![0]!]));
    const { loss, gradients } = await this.gradients(step, weights);

    const scale = clippingFactor(gradients);
    parameters.forEach((parameter, index) => {
      const [{ name }, used] = [parameter, inUse[index]!];
      const [weight, m, v] = used.map(({ data }) => data) as [Float32Array, Float32Array, Float32Array];
      this.update({ weight, m, v }, gradients[index]!, scale, step.coefficients[groupOf(parameter)]);
      slotNames(name).forEach((slot, at) => tables.get(name)?.write(this.state.get(slot)!, used[at]!));
    });
    return loss;
  }

  snapshot(): Promise<Weights> {
    return Promise.resolve(this.state);
  }

  async dispose(): Promise<void> {
    await this.session?.dispose();
  }

  private async gradients(step: Step, weights: Weights): Promise<{ loss: number; gradients: Float32Array[] }> {
    this.session ??= await Session.create(this.graphs.graph({ carries: false, updates: false }), this.hardware);
    const gradients: Float32Array[] = [];
    let loss = 0;
    for (const part of step.parts) {
      const feeds = new Map<string, Values>([...weights, ...part, ["lossScale", floats([step.lossScale], [])]]);
      const { values } = await this.session.run(feeds);
      loss += values.get("loss")!.data[0]!;
      this.graphs.parameters.forEach(({ name }, index) => {
        const { data } = values.get(next(carried(name)))!;
        gradients[index] = gradients[index] ? addTo(gradients[index], data) : data;
      });
    }
    return { loss, gradients };
  }
}

function addTo(sum: Float32Array, more: Float32Array): Float32Array {
  for (let index = 0; index < sum.length; index++) sum[index]! += more[index]!;
  return sum;
}
