import type { Primitives } from "../tensor";
import { fixed } from "../shape";
import { floats } from "../values";
import type { GraphWriter } from "./writer";

type Layer = Primitives["int8Linear"];

/** Without VNNI, x86 adds pairs of products in 16 bits. Weights of 7 bits cannot overflow those. */
const WEIGHT_STEPS = 63;
const INPUT_STEPS = 127;
const INPUT_ZERO = 128;

/** Keeps a row of zeros from dividing by zero. */
const LEAST_RANGE = 1e-20;

/**
 * x Wᵀ + b as (x − c) Wᵀ + (c Wᵀ + b), with the first product in 8-bit integers.
 *
 * A transformer keeps a few channels far from zero whatever the word, and those would take all the precision: hence c.
 * The runtime's own dynamic quantisation takes one scale for all of x. Here each row has its own, so that an outlier
 * costs only its own word precision, and no result depends on the rest of the batch.
 */
export function int8Linear(w: GraphWriter, x: string, layer: Layer): string {
  const scalar = (value: number): string => w.constant({ shape: [], data: Float32Array.of(value) });
  const [step, zero] = [scalar(1 / INPUT_STEPS), w.bytes(Uint8Array.of(INPUT_ZERO), [])];
  const [range, rounded] = w.once(`int8:${x}`, () => {
    const centred = w.node("Sub", [x, w.constant(layer.centre)]);
    const [highest, lowest] = ["ReduceMax", "ReduceMin"].map((extreme) => w.node(extreme, [centred, w.integers([1])]));
    const largest = w.node("Max", [highest!, w.node("Neg", [lowest!]), scalar(LEAST_RANGE)]);
    const steps = w.node("Squeeze", [w.node("Mul", [largest, step]), w.integers([1])]);
    const zeros = w.node("Expand", [zero, w.node("Shape", [steps])]);
    return [largest, w.node("QuantizeLinear", [centred, steps, zeros], { axis: 0 })];
  });
  const { integers, scales, offsets } = roundedLayer(layer);
  const weights = w.bytes(integers, layer.weight.shape.toReversed());
  const inputs = [rounded!, weights, step, w.constant(floats(scales)), zero];
  const product = w.node("Mul", [w.node("com.microsoft.MatMulIntegerToFloat", inputs), range!]);
  return w.node("Add", [product, w.constant(floats(offsets))]);
}

interface RoundedLayer {
  /** Wᵀ, in steps of each output's scale. */
  readonly integers: Int8Array;
  readonly scales: Float32Array;
  /** c Wᵀ + b */
  readonly offsets: Float32Array;
}

/** Plain loops, because a model waits for this to load. */
function roundedLayer({ weight, bias, centre }: Layer): RoundedLayer {
  const [outputs, inputs] = weight.shape.map(fixed) as [number, number];
  const integers = new Int8Array(weight.data.length);
  const [scales, offsets] = [new Float32Array(outputs), new Float32Array(outputs)];
  for (let output = 0; output < outputs; output++) {
    const row = weight.data.subarray(output * inputs, (output + 1) * inputs);
    let [range, offset] = [LEAST_RANGE, bias.data[output]!];
    for (let input = 0; input < inputs; input++) {
      range = Math.max(range, Math.abs(row[input]!));
      offset += row[input]! * centre.data[input]!;
    }
    scales[output] = range / WEIGHT_STEPS;
    offsets[output] = offset;
    const factor = WEIGHT_STEPS / range;
    for (let input = 0; input < inputs; input++) {
      integers[input * outputs + output] = Math.floor(row[input]! * factor + 0.5);
    }
  }
  return { integers, scales, offsets };
}
