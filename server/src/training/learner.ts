import { messageOf, UserError } from "../base/errors";
import type { Batch } from "../models/batch";
import type { Model } from "../models/model";
import type { Parameter, Weights } from "../models/pass";
import { TableRows } from "../models/tableRows";
import { download, Resident, Session, type Hardware, type Results } from "../runtime/session";
import { inputName } from "../tensor/onnx/encode";
import { floats, zeroValues, type Floats, type Values } from "../tensor/values";
import { coefficients, rateFactor, type Schedule } from "./optimizer";
import { carried, coefficientName, next, slotNames, StepGraph, type Role } from "./stepGraph";

/** A batch whose activations would exceed this is run in parts, whose gradients add up to the same step. */
const ACTIVATION_BYTES = 2 ** 30;

/** How the CPU's allocator, CUDA, DirectML and WebGPU say it. */
const OUT_OF_MEMORY =
  /bad.alloc|failed to allocate|allocation failed|out.?of.?(device.?)?memory|exceeds the max buffer size/i;

type Feeds = Map<string, Values | Resident>;

export interface LearnerOptions {
  readonly schedule: Schedule;
  readonly totalSteps: number;
  readonly hardware: Hardware;
  readonly activationBytes?: number;
  /** Called when memory has run out, before the step is taken again in smaller parts. */
  readonly onShrink?: () => void;
}

/** Holds a model's trained weights and moments, on the device where it can, and takes optimiser steps. */
export class Learner {
  private readonly graphs: StepGraph;
  private readonly sessions = new Map<string, { session: Session; inputs: string[] }>();
  private readonly state = new Map<string, Floats | Resident>();
  private activationLimit: number;

  /** @param initial The weights, with their moments when resuming. Embedding tables are updated in place. */
  constructor(
    model: Model,
    initial: Weights,
    private readonly options: LearnerOptions,
  ) {
    this.graphs = new StepGraph(model);
    this.activationLimit = options.activationBytes ?? ACTIVATION_BYTES;
    for (const { name, shape } of this.parameters) {
      for (const slot of slotNames(name)) this.state.set(slot, initial.get(slot) ?? zeroValues(shape));
    }
  }

  /** Those that train. */
  get parameters(): readonly Parameter[] {
    return this.graphs.parameters;
  }

  /** Takes one step, counted from 0, and returns the loss per example. */
  async step<Example>(
    step: number,
    examples: readonly Example[],
    batchOf: (part: Example[]) => Batch,
  ): Promise<number> {
    for (;;) {
      const parts = this.split([...examples], batchOf);
      try {
        return await this.stepInParts(step, parts, examples.length);
      } catch (error) {
        if (!OUT_OF_MEMORY.test(messageOf(error))) throw error;
        if (parts.length === examples.length) {
          throw new UserError(
            "There is too little memory for even one sentence.",
            "Train fewer top layers, or choose a smaller encoder.",
          );
        }
        const largestPart = Math.max(...parts.map((feeds) => this.graphs.activationBytes(feeds)));
        this.activationLimit = Math.min(this.activationLimit, largestPart) / 2;
        this.options.onShrink?.();
      }
    }
  }

  /** The trained weights and their moments. They are valid until the next step. */
  snapshot(): Promise<Weights> {
    return download(this.state, this.options.hardware);
  }

  async dispose(): Promise<void> {
    for (const value of this.state.values()) if (value instanceof Resident) value.dispose();
    for (const { session } of this.sessions.values()) await session.dispose();
  }

  /** Nothing changes until the last part has run, so a step that fails can be taken again. */
  private async stepInParts(step: number, parts: Map<string, Values>[], examples: number): Promise<number> {
    const tables = this.parameters.filter(({ indexedBy }) => indexedBy).map((table) => this.useRows(table, parts));
    const common: Feeds = new Map(this.state);
    for (const { rows, slots } of tables) for (const [slot, table] of slots) common.set(slot, rows.read(table));
    const divisor = this.options.schedule.sumsLosses ? 1 : examples;
    common.set("lossScale", floats([1 / divisor], []));
    this.addCoefficients(common, step);

    let loss = 0;
    let results: Results | undefined;
    for (const [index, part] of parts.entries()) {
      const before = results;
      const feeds: Feeds = new Map([...common, ...part]);
      for (const { name } of before ? this.parameters : []) {
        feeds.set(carried(name), before!.resident.get(next(carried(name)))!);
      }
      results = await this.run({ carries: index > 0, updates: index === parts.length - 1 }, feeds);
      before?.resident.forEach((gradient) => gradient.dispose());
      loss += results.values.get("loss")!.data[0]!;
    }

    for (const { rows, slots } of tables) {
      for (const [slot, table] of slots) rows.write(table, results!.values.get(next(slot))!);
    }
    for (const [slot, old] of this.state) {
      const updated = results!.resident.get(next(slot));
      if (updated) this.state.set(slot, updated);
      if (old instanceof Resident) old.dispose();
    }
    return (loss * divisor) / examples;
  }

  private split<Example>(examples: Example[], batchOf: (part: Example[]) => Batch): Map<string, Values>[] {
    const feeds = this.graphs.pass.feeds(batchOf(examples));
    const count = Math.ceil(this.graphs.activationBytes(feeds) / this.activationLimit);
    if (count <= 1) return [feeds];
    const size = Math.ceil(examples.length / count);
    const parts = Array.from({ length: Math.ceil(examples.length / size) }, (_, part) => part * size);
    return parts.map((from) => this.graphs.pass.feeds(batchOf(examples.slice(from, from + size))));
  }

  /** Only the rows that a step uses are updated, as in sparse Adam; the others keep their moments and do not decay. */
  private useRows(table: Parameter, parts: Map<string, Values>[]): { rows: TableRows; slots: [string, Floats][] } {
    const rows = new TableRows();
    for (const feeds of parts) feeds.set(table.indexedBy!, rows.use(feeds.get(table.indexedBy!)!));
    return { rows, slots: slotNames(table.name).map((slot) => [slot, this.state.get(slot) as Floats]) };
  }

  private addCoefficients(feeds: Feeds, step: number): void {
    const { schedule, totalSteps } = this.options;
    const factor = schedule.isConstant ? 1 : rateFactor(step, totalSteps, schedule.warmUp);
    for (const group of ["new", "pretrained"] as const) {
      const rate = factor * (group === "new" ? schedule.rate : schedule.pretrainedRate);
      for (const [key, value] of Object.entries({ ...coefficients(step, rate, schedule.weightDecay) })) {
        feeds.set(coefficientName(group, key), floats([value], []));
      }
    }
  }

  private async run(role: Role, feeds: Feeds): Promise<Results> {
    const key = JSON.stringify(role);
    if (!this.sessions.has(key)) {
      const graph = this.graphs.graph(role);
      const kept = role.updates
        ? this.parameters.flatMap(({ name, indexedBy }) => (indexedBy ? [] : slotNames(name)))
        : this.parameters.map(({ name }) => carried(name));
      const session = await Session.create(graph, this.options.hardware, kept.map(next));
      this.sessions.set(key, { session, inputs: graph.inputs.map(inputName) });
    }
    const { session, inputs } = this.sessions.get(key)!;
    return session.run(new Map(inputs.map((name) => [name, feeds.get(name)!])));
  }
}
