import { Tensor } from "./tensor";

interface Loop {
  /** The states before the first step. */
  readonly initial: readonly Tensor[];
  /** Each is walked along its first axis. */
  readonly over: readonly Tensor[];
  /** Tensors from outside the loop that `step` reads. */
  readonly uses?: readonly Tensor[];
  readonly reverse?: boolean;
  step(states: Tensor[], elements: Tensor[]): { states: Tensor[]; emit: Tensor };
}

/** A loop whose emitted tensors are stacked in the order of the input. It has no gradient of its own. */
export function scan(loop: Loop): Tensor {
  const { initial, over, uses = [], reverse = false } = loop;
  const states = initial.map((state) => Tensor.input("state", state.shape));
  const elements = over.map((sequence) => Tensor.input("element", sequence.shape.slice(1)));
  const { states: nextStates, emit: emitted } = loop.step(states, elements);
  const attributes = { states, elements, nextStates, emitted, reverse };
  return Tensor.of("scan", [...initial, ...over, ...uses], [over[0]!.rows, ...emitted.shape], attributes);
}

/** A scalar that is differentiated by the given partial derivatives, and not through the graph that computes it. */
export function withGradient(value: Tensor, variables: readonly Tensor[], partials: readonly Tensor[]): Tensor {
  return Tensor.of("withGradient", [...variables, value], [], { partials });
}
