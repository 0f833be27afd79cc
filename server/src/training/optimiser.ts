import { messageOf, UserError } from "../base/errors";
import type { Batch } from "../models/batch";
import type { Model } from "../models/model";
import type { Parameter, Weights } from "../models/pass";
import type { Hardware } from "../runtime/session";
import { zeroValues, type Floats, type Values } from "../tensor/values";
import { DeviceStepper } from "./deviceStepper";
import { HostStepper } from "./hostStepper";
import { coefficients, rateFactor, type Schedule } from "./adamW";
import { StepGraph } from "./stepGraph";
import { slotNames, type Stepper } from "./stepper";

/** A batch whose activations would exceed this is run in parts, whose gradients add up to the same step. */
export const ACTIVATION_BYTES = 2 ** 30;

/** How the CPU's allocator, CUDA, DirectML and WebGPU say it. */
const OUT_OF_MEMORY =
  /bad.alloc|failed to allocate|allocation failed|out.?of.?(device.?)?memory|exceeds the max buffer size/i;

export interface OptimiserOptions {
  readonly schedule: Schedule;
  readonly totalSteps: number;
  readonly hardware: Hardware;
  readonly activationBytes?: number;
  /** Called when memory has run out, before the step is taken again in smaller parts. */
  readonly onShrink?: () => void;
}

/** Takes optimiser steps on a model's weights, each in as many parts as memory requires. */
export class Optimiser {
  private readonly graphs: StepGraph;
  private readonly stepper: Stepper;
  private activationLimit: number;

  /** @param initial The weights, with their moments when resuming. They may be updated in place. */
  constructor(
    model: Model,
    initial: Weights,
    private readonly options: OptimiserOptions,
  ) {
    const { hardware, activationBytes = ACTIVATION_BYTES } = options;
    this.graphs = new StepGraph(model);
    this.activationLimit = activationBytes;
    const state = new Map<string, Floats>();
    for (const { name, shape } of this.parameters) {
      for (const slot of slotNames(name)) state.set(slot, initial.get(slot) ?? zeroValues(shape));
    }
    // Only under WebGPU can the runtime leave a result on the device.
    this.stepper = new (hardware.device === "webgpu" ? DeviceStepper : HostStepper)(this.graphs, state, hardware);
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
    return this.stepper.snapshot();
  }

  dispose(): Promise<void> {
    return this.stepper.dispose();
  }

  private async stepInParts(step: number, parts: Map<string, Values>[], examples: number): Promise<number> {
    const { schedule, totalSteps } = this.options;
    const factor = schedule.isConstant ? 1 : rateFactor(step, totalSteps, schedule.warmUp);
    const divisor = schedule.sumsLosses ? 1 : examples;
    const loss = await this.stepper.take({
      parts,
      lossScale: 1 / divisor,
      coefficients: {
        new: coefficients(step, factor * schedule.rate, schedule.weightDecay),
        pretrained: coefficients(step, factor * schedule.pretrainedRate, schedule.weightDecay),
      },
    });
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
}
