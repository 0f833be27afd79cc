import { afterEach, expect, test, vi } from "vitest";
import { Random } from "../../server/src/models/random";
import { fastestAdamW, plainAdamW, vectorAdamW } from "../../server/src/training/adamWInPlace";
import { coefficients } from "../../server/src/training/optimizer";

afterEach(() => vi.restoreAllMocks());

/** The weights and moments after three steps, with a neighbour on each side that must stay as it was. */
function bitsAfter(update, length) {
  const random = new Random(length);
  const noise = () => (random.fraction() - 0.5) * 10 ** -random.below(24);
  const padded = [noise, () => 0, () => 0].map((fill) => Float32Array.from({ length: length + 2 }, fill));
  const [weight, m, v] = padded.map((array) => array.subarray(1, -1));
  for (const step of [0, 1, 2]) {
    update({ weight, m, v }, Float32Array.from({ length }, noise), 0.7, coefficients(step, 0.1, 0.01));
  }
  return Buffer.concat(padded.map(({ buffer }) => Buffer.from(buffer))).toString("hex");
}

test.each([0, 1, 2, 7, 16_000, 16_001, 40_003])("the kernel gives the plain loop's bits for %i weights", (length) => {
  expect(bitsAfter(vectorAdamW(), length) === bitsAfter(plainAdamW, length)).toBe(true);
});

test("the plain loop serves only where WebAssembly does not work", () => {
  expect(fastestAdamW()).not.toBe(plainAdamW);
  vi.spyOn(WebAssembly, "Instance").mockImplementation(function () {
    throw new RangeError("WebAssembly.Instance(): Out of memory");
  });
  expect(fastestAdamW()).toBe(plainAdamW);
});
