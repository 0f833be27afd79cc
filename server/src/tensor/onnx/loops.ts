import type { Node } from "../tensor";
import type { Shape } from "../shape";
import { Tensor } from "../tensor";
import { END, type GraphWriter } from "./writer";

/** Writes whatever some tensors depend on and the writer has no name for yet. */
export type WriteAll = (writer: GraphWriter, outputs: readonly Tensor[]) => void;

/** A loop as ONNX's own, whose body is written once. */
export function scanNode(w: GraphWriter, { inputs, attributes }: Node<"scan">, writeAll: WriteAll): string {
  const { step, stateCount, sequenceCount, reverse } = attributes;
  const carriedIn = inputs.slice(0, stateCount + sequenceCount);
  const body = w.body();
  const placeholders = carriedIn.map(({ shape }, index) => Tensor.input("", shape.slice(index < stateCount ? 0 : 1)));
  for (const placeholder of placeholders) body.addInput(placeholder);
  const { states, emit } = step(placeholders.slice(0, stateCount), placeholders.slice(stateCount));
  writeAll(body, [...states, emit]);
  for (const result of [...states, emit]) body.addOutput(result);

  const options = {
    body: { graph: body.graph },
    num_scan_inputs: sequenceCount,
    scan_input_directions: Array.from({ length: sequenceCount }, () => Number(reverse)),
    scan_output_directions: [Number(reverse)],
  };
  const names = carriedIn.map((input) => w.nameOf(input)!);
  return w.node("Scan", names, options, stateCount + 1);
}

/**
 * A loop of at most `steps` steps, written out. WebGPU has no Scan, and would hand every step to the CPU and back.
 * Shorter sequences are padded where the loop ends, so the surplus steps come last and reach nothing that is kept.
 */
export function unrolled(w: GraphWriter, node: Node<"scan">, steps: number, writeAll: WriteAll): string {
  const { step, stateCount, sequenceCount, reverse } = node.attributes;
  const named = (name: string, shape: Shape): Tensor => {
    const tensor = Tensor.input("", shape);
    w.setName(tensor, name);
    return tensor;
  };
  const sequences = node.inputs.slice(stateCount, stateCount + sequenceCount).map((sequence) => ({
    padded: w.pad(w.nameOf(sequence)!, sequence.shape, 0, reverse ? steps : 0, reverse ? 0 : steps),
    shape: sequence.shape.slice(1),
  }));

  let states = node.inputs.slice(0, stateCount);
  const emitted: string[] = [];
  for (let taken = 0; taken < steps; taken++) {
    const index = w.constant({ shape: [], data: Int32Array.of(reverse ? -1 - taken : taken) });
    const elements = sequences.map(({ padded, shape }) => named(w.node("Gather", [padded, index]), shape));
    const next = step(states, elements);
    writeAll(w, [next.emit]);
    emitted.push(w.node("Unsqueeze", [w.nameOf(next.emit)!, w.integers([0])]));
    states = next.states;
  }

  const all = w.node("Concat", reverse ? emitted.reverse() : emitted, { axis: 0 });
  const length = w.shape([node.rows]);
  const kept = reverse ? [w.node("Sub", [w.integers([steps]), length]), w.integers([END])] : [w.integers([0]), length];
  return w.node("Slice", [all, ...kept]);
}
