import type { Step } from "./primitives";
import { Tensor } from "./tensor";

interface Loop {
  /** The states before the first step. */
  readonly initial: readonly Tensor[];
  /** Each is walked along its first axis. */
  readonly over: readonly Tensor[];
  /** Tensors from outside the loop that `step` reads. */
  readonly uses?: readonly Tensor[];
  readonly reverse?: boolean;
  readonly step: Step<Tensor>;
}

/** A loop whose emitted tensors are stacked in the order of the input. It has no gradient of its own. */
export function scan(loop: Loop): Tensor {
  const { initial, over, uses = [], reverse = false, step } = loop;
  const elements = over.map((sequence) => Tensor.input("element", sequence.shape.slice(1)));
  const shape = [over[0]!.rows, ...step([...initial], elements).emit.shape];
  const attributes = { step, stateCount: initial.length, sequenceCount: over.length, reverse };
  return Tensor.of("scan", [...initial, ...over, ...uses], shape, attributes);
}

/** A value that is differentiated by `backward`, and not through the graph that computes it. */
export function withGradient(value: Tensor, variables: readonly Tensor[], backward: (dy: Tensor) => Tensor[]): Tensor {
  return Tensor.of("withGradient", [...variables, value], value.shape, { backward });
}
