import type { Weights } from "../models/pass";
import { download, Resident, Session, type Hardware, type Results } from "../runtime/session";
import { inputName } from "../tensor/onnx/encode";
import { floats, type Floats, type Values } from "../tensor/values";
import { carried, coefficientName, next, type Role, type StepGraph } from "./stepGraph";
import { slotNames, useRows, type RateGroup, type Step, type Stepper } from "./stepper";

type Feeds = Map<string, Values | Resident>;

/** The optimiser is part of the graph, so weights, moments and gradients never leave the device. */
export class DeviceStepper implements Stepper {
  private readonly sessions = new Map<string, { session: Session; inputs: string[] }>();
  private readonly state: Map<string, Floats | Resident>;

  constructor(
    private readonly graphs: StepGraph,
    initial: Weights,
    private readonly hardware: Hardware,
  ) {
    this.state = new Map(initial);
  }

  async take(step: Step): Promise<number> {
    const tableSlots = [...useRows(this.graphs.parameters, step)].flatMap(([name, rows]) =>
      slotNames(name).map((slot) => ({ slot, rows, table: this.state.get(slot) as Floats })),
    );
    const common: Feeds = new Map([...this.state, ...scalarsOf(step)]);
    for (const { slot, rows, table } of tableSlots) common.set(slot, rows.read(table));

    const { loss, results } = await this.runParts(step, common);
    for (const { slot, rows, table } of tableSlots) rows.write(table, results.values.get(next(slot))!);
    for (const [slot, old] of this.state) {
      const updated = results.resident.get(next(slot));
      if (updated) this.state.set(slot, updated);
      if (old instanceof Resident) old.dispose();
    }
    return loss;
  }

  snapshot(): Promise<Weights> {
    return download(this.state, this.hardware);
  }

  async dispose(): Promise<void> {
    for (const value of this.state.values()) if (value instanceof Resident) value.dispose();
    for (const { session } of this.sessions.values()) await session.dispose();
  }

  private async runParts({ parts }: Step, common: Feeds): Promise<{ loss: number; results: Results }> {
    let loss = 0;
    let results: Results | undefined;
    for (const [index, part] of parts.entries()) {
      const before = results;
      const feeds: Feeds = new Map([...common, ...part]);
      for (const { name } of before ? this.graphs.parameters : []) {
        feeds.set(carried(name), before!.resident.get(next(carried(name)))!);
      }
      const role = { carries: index > 0, updates: index === parts.length - 1 };
      results = await this.run(role, feeds).finally(() => before?.resident.forEach((gradient) => gradient.dispose()));
      loss += results.values.get("loss")!.data[0]!;
    }
    return { loss, results: results! };
  }

  private async run(role: Role, feeds: Feeds): Promise<Results> {
    const key = JSON.stringify(role);
    if (!this.sessions.has(key)) {
      const { parameters } = this.graphs;
      const graph = this.graphs.graph(role);
      const kept = role.updates
        ? parameters.flatMap(({ name, indexedBy }) => (indexedBy ? [] : slotNames(name)))
        : parameters.map(({ name }) => carried(name));
      const session = await Session.create(graph, this.hardware, kept.map(next));
      this.sessions.set(key, { session, inputs: graph.inputs.map(inputName) });
    }
    const { session, inputs } = this.sessions.get(key)!;
    return session.run(new Map(inputs.map((name) => [name, feeds.get(name)!])));
  }
}

function scalarsOf({ lossScale, coefficients }: Step): Feeds {
  const feeds: Feeds = new Map([["lossScale", floats([lossScale], [])]]);
  for (const [group, values] of Object.entries(coefficients)) {
    for (const [key, value] of Object.entries({ ...values })) {
      feeds.set(coefficientName(group as RateGroup, key), floats([value], []));
    }
  }
  return feeds;
}
