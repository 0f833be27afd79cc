// Plain loops, because cached features pass through here at every step.

/** A bfloat16 is the upper half of a float32. This rounds to the nearest. */
export function toBfloat16(numbers: Float32Array): Uint16Array {
  const bits = new Uint32Array(numbers.buffer, numbers.byteOffset, numbers.length);
  const halves = new Uint16Array(bits.length);
  for (let i = 0; i < bits.length; i++) halves[i] = (bits[i]! + 0x8000) >>> 16;
  return halves;
}

/** `halves` may be the second half of the memory of `numbers`. */
export function widenBfloat16(halves: Uint16Array, numbers: Float32Array): void {
  const bits = new Int32Array(numbers.buffer, numbers.byteOffset, numbers.length);
  for (let i = 0; i < bits.length; i++) bits[i] = halves[i]! << 16;
}

export function widenFloat16(halves: Uint16Array, numbers: Float32Array): void {
  for (let i = 0; i < numbers.length; i++) numbers[i] = halfToNumber(halves[i]!);
}

function halfToNumber(bits: number): number {
  const [sign, exponent, fraction] = [bits >> 15 ? -1 : 1, (bits >> 10) & 31, (bits & 1023) / 1024];
  if (exponent === 31) return fraction === 0 ? sign * Infinity : NaN;
  return exponent === 0 ? sign * fraction * 2 ** -14 : sign * (1 + fraction) * 2 ** (exponent - 15);
}
