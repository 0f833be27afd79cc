import { sum } from "../base/collections";
import type { Model } from "../models/model";
import { Pass, type Parameter } from "../models/pass";
import { gradients } from "../tensor/gradients";
import type { Graph } from "../tensor/onnx/encode";
import { factorsOf } from "../tensor/shape";
import { Tensor, topologicalOrder } from "../tensor/tensor";
import type { Values } from "../tensor/values";
import { adamW, clipped, type Coefficients } from "./adamW";
import { groupOf, slotNames, type RateGroup } from "./stepper";

/** What enters the graph under a name leaves it as `next(name)`. */
export const carried = (name: string): string => `gradient:${name}`;
export const next = (name: string): string => `next:${name}`;
export const coefficientName = (group: RateGroup, key: string): string => `${key}:${group}`;

/** A batch too large for memory is run in parts: all but the first carry gradients in, and only the last updates. */
export interface Role {
  readonly carries: boolean;
  readonly updates: boolean;
}

/** The forward pass, the backward pass and the optimiser of a model, as one graph. */
export class StepGraph {
  readonly pass = new Pass({ training: true, frozenIsCached: true });
  readonly parameters: readonly Parameter[];
  private readonly lossScale = Tensor.input("lossScale", []);
  private readonly loss: Tensor;
  private readonly activations: { coefficient: number; symbols: string[] }[];

  constructor(model: Model) {
    this.loss = model.loss(this.pass).mul(this.lossScale);
    this.parameters = [...this.pass.parameters.values()];
    this.activations = topologicalOrder([this.loss])
      .filter(({ op }) => op !== "input" && op !== "reshape")
      .map(({ shape }) => factorsOf([1, ...shape].join("*")))
      .filter(({ symbols }) => symbols.length > 0);
  }

  /** What the forward pass of a batch allocates, most of which the backward pass needs kept. */
  activationBytes(feeds: ReadonlyMap<string, Values>): number {
    const sizes = new Map<unknown, number>();
    for (const [name, { shape }] of feeds) {
      this.pass.inputs.get(name)!.tensor.shape.forEach((dim, axis) => sizes.set(dim, shape[axis]!));
    }
    const counts = this.activations.map(({ coefficient, symbols }) =>
      symbols.reduce((count, symbol) => count * sizes.get(symbol)!, coefficient),
    );
    return 4 * sum(counts);
  }

  graph({ carries, updates }: Role): Graph {
    const inputs = [...this.pass.graphInputs, this.lossScale];
    const outputs = new Map([["loss", this.loss]]);
    const input = (name: string, like?: Tensor): Tensor => {
      inputs.push(Tensor.input(name, like?.shape ?? []));
      return inputs.at(-1)!;
    };

    const variables = this.parameters.map(({ tensor }) => tensor);
    const sums = gradients(this.loss, variables).map((gradient, index) =>
      carries ? gradient.add(input(carried(this.parameters[index]!.name), gradient)) : gradient,
    );
    if (!updates) {
      this.parameters.forEach(({ name }, index) => outputs.set(next(carried(name)), sums[index]!));
      return { inputs, outputs };
    }

    const coefficientsOf = (group: RateGroup): Coefficients<Tensor> => ({
      decay: input(coefficientName(group, "decay")),
      stepSize: input(coefficientName(group, "stepSize")),
      epsilon: input(coefficientName(group, "epsilon")),
    });
    const byGroup = { new: coefficientsOf("new"), pretrained: coefficientsOf("pretrained") };
    clipped(sums).forEach((gradient, index) => {
      const parameter = this.parameters[index]!;
      const { name, tensor: weight } = parameter;
      const [, m, v] = slotNames(name);
      const slot = { weight, m: input(m, weight), v: input(v, weight) };
      const updated = adamW(slot, gradient, byGroup[groupOf(parameter)]);
      outputs.set(next(name), updated.weight).set(next(m), updated.m).set(next(v), updated.v);
    });
    return { inputs, outputs };
  }
}
