import { compile } from "watr";
import { BETA_1, BETA_2, type Coefficients, type Slot } from "./optimizer";

/** AdamW on arrays, for the gradient times `scale`. */
export type AdamWInPlace = (
  slot: Slot<Float32Array>,
  gradient: Float32Array,
  scale: number,
  k: Coefficients<number>,
) => void;

/** Elements at a time. Four such arrays stay in the processor's cache. */
const CHUNK = 16_000;
const BYTES = Float32Array.BYTES_PER_ELEMENT;
const PAGE_BYTES = 2 ** 16;

/** Where each array's chunk lies in the kernel's memory. */
const OFFSETS = { weight: 0, m: CHUNK * BYTES, v: 2 * CHUNK * BYTES, gradient: 3 * CHUNK * BYTES };
type Operand = keyof typeof OFFSETS;

const load = (array: Operand): string =>
  `(f64x2.promote_low_f32x4 (v128.load64_zero offset=${OFFSETS[array]} (local.get $at)))`;
const store = (array: Operand): string =>
  `(v128.store64_lane offset=${OFFSETS[array]} 0 (local.get $at) (local.get $${array}))`;
const times = (value: string, scalar: string): string => `(f64x2.mul ${value} (f64x2.splat ${scalar}))`;

/** {@link plainAdamW}, on two elements at once. */
const KERNEL = `
  (memory (export "memory") ${Math.ceil((4 * CHUNK * BYTES) / PAGE_BYTES)})
  (func (export "update")
    (param $end i32) (param $scale f64) (param $decay f64) (param $stepSize f64) (param $epsilon f32)
    (local $at i32) (local $g v128) (local $m v128) (local $v v128) (local $change v128) (local $weight v128)
    (loop $pairs
      (local.set $g ${times(load("gradient"), "(local.get $scale)")})
      (local.set $m (f32x4.demote_f64x2_zero
        (f64x2.add ${times(load("m"), `(f64.const ${BETA_1})`)} (local.get $g))))
      (local.set $v (f32x4.demote_f64x2_zero
        (f64x2.add ${times(load("v"), `(f64.const ${BETA_2})`)} (f64x2.mul (local.get $g) (local.get $g)))))
      (local.set $change (f64x2.promote_low_f32x4
        (f32x4.div (local.get $m) (f32x4.add (f32x4.sqrt (local.get $v)) (f32x4.splat (local.get $epsilon))))))
      (local.set $weight (f32x4.demote_f64x2_zero
        (f64x2.sub ${times(load("weight"), "(local.get $decay)")} ${times("(local.get $change)", "(local.get $stepSize)")})))
      ${store("weight")} ${store("m")} ${store("v")}
      (local.set $at (i32.add (local.get $at) (i32.const ${2 * BYTES})))
      (br_if $pairs (i32.lt_u (local.get $at) (local.get $end)))))`;

interface Kernel {
  readonly memory: { readonly buffer: ArrayBuffer };
  update(end: number, scale: number, decay: number, stepSize: number, epsilon: number): void;
}

/** TypeScript declares it only together with the browser's globals. */
declare const WebAssembly: {
  Module: new (binary: Uint8Array) => object;
  Instance: new (module: object) => { readonly exports: Kernel };
};

/** Both ways give the same bits, so a run may resume under the other. */
export function fastestAdamW(): AdamWInPlace {
  try {
    return vectorAdamW();
  } catch {
    // An old processor lacks the instructions, and a cluster's `ulimit -v` may refuse WebAssembly its 10 GB of addresses.
    return plainAdamW;
  }
}

export const plainAdamW: AdamWInPlace = ({ weight, m, v }, gradient, scale, { decay, stepSize, epsilon }) => {
  const { fround, sqrt } = Math;
  for (let index = 0; index < weight.length; index++) {
    const g = gradient[index]! * scale;
    m[index] = m[index]! * BETA_1 + g;
    v[index] = v[index]! * BETA_2 + g * g;
    const change = fround(m[index]! / fround(fround(sqrt(v[index]!)) + fround(epsilon)));
    weight[index] = weight[index]! * decay - change * stepSize;
  }
};

/** JavaScript has no vector instructions, and WebAssembly sees only its own memory, so the arrays pass through in chunks. */
export function vectorAdamW(): AdamWInPlace {
  const kernel = new WebAssembly.Instance(new WebAssembly.Module(compile(KERNEL))).exports;
  return (slot, gradient, scale, { decay, stepSize, epsilon }) => {
    const arrays = { ...slot, gradient };
    for (let from = 0; from < gradient.length; from += CHUNK) {
      const length = Math.min(CHUNK, gradient.length - from);
      const chunk = (name: Operand): Float32Array => new Float32Array(kernel.memory.buffer, OFFSETS[name], length);
      for (const name of ["weight", "m", "v", "gradient"] as const) {
        chunk(name).set(arrays[name].subarray(from, from + length));
      }
      kernel.update(length * BYTES, scale, decay, stepSize, epsilon);
      for (const name of ["weight", "m", "v"] as const) slot[name].set(chunk(name), from);
    }
  };
}
