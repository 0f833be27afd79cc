import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { UserError } from "../../server/src/base/errors";
import { Safetensors, writeSafetensors } from "../../server/src/models/safetensors";
import { floats, sizeOf } from "../../server/src/tensor/values";
import { folderWith } from "../support/folder";
import { damaged, fuzzing } from "../support/fuzzing";

function fileOf(header: object, data: number[] = [], claimedSize?: bigint) {
  const json = Buffer.from(JSON.stringify(header));
  const size = Buffer.from(BigUint64Array.of(claimedSize ?? BigInt(json.length)).buffer);
  return join(folderWith({ "a.safetensors": Buffer.concat([size, json, Buffer.from(data)]) }), "a.safetensors");
}

test("what is written is read back, also from a view into a larger array", () => {
  const path = join(folderWith(), "a.safetensors");
  const tensors = new Map([
    ["a", floats(Float32Array.of(9, 1, 2, 3, 4).subarray(1), [2, 2])],
    ["é", floats([5], [])],
  ]);
  writeSafetensors(path, tensors, { note: "x" });
  const file = new Safetensors(path, "");
  expect(new Map(file.names.map((name) => [name, file.read(name)]))).toEqual(tensors);
  expect(file.verify().metadata).toEqual({ note: "x", fingerprint: expect.stringMatching(/^[0-9a-f]{64}$/) });
  expect(() => file.read("a", [4])).toThrow("a is [2, 2] where [4] is expected");
});

test.each([
  ["F16", [0x00, 0x3e, 0x01, 0x80], [1.5, -(2 ** -24)]],
  ["BF16", [0xc0, 0x3f, 0x20, 0xc1], [1.5, -10]],
])("%s is widened to float32", (dtype, bytes, numbers) => {
  const file = new Safetensors(fileOf({ a: { dtype, shape: [2], data_offsets: [0, 4] } }, bytes), "");
  expect([...file.read("a").data]).toEqual(numbers);
});

test("bfloat16 is written rounded to the nearest", () => {
  const path = join(folderWith(), "a.safetensors");
  writeSafetensors(path, new Map([["a", floats([1.003, 1.005, -10])]]), {}, "BF16");
  expect([...new Safetensors(path, "").read("a").data]).toEqual([1, 1 + 2 ** -7, -10]);
});

test("a huge claimed size is refused before anything is allocated", () => {
  expect(() => new Safetensors(fileOf({}, [], 2n ** 60n), "")).toThrow("not in safetensors format");
  const huge = { a: { dtype: "F32", shape: [2 ** 40], data_offsets: [0, 2 ** 42] } };
  expect(() => new Safetensors(fileOf(huge), "")).toThrow("cut short");
});

test("no damage gives anything but a message that names the file", () => {
  const path = join(folderWith(), "a.safetensors");
  writeSafetensors(path, new Map([["a", floats([1, 2, 3, 4], [2, 2])]]));
  const whole = readFileSync(path);
  const damage = fc.array(fc.tuple(fc.nat(whole.length - 1), fc.nat(255)), { maxLength: 3 });
  const property = fc.property(damage, fc.nat(2 * whole.length), (changes, length) => {
    writeFileSync(
      path,
      changes.reduce((bytes, [at, byte]) => bytes.with(at, byte), new Uint8Array(whole)).slice(0, length),
    );
    let outcome;
    try {
      outcome = new Safetensors(path, "").read("a").data.length;
    } catch (error) {
      outcome = error instanceof UserError && error.message.includes(path);
    }
    expect([4, true]).toContain(outcome);
  });
  fc.assert(property, { seed: 1, numRuns: Math.max(300, fuzzing.numRuns) });
});

test("nor does a header that is valid JSON and tells lies", () => {
  const path = join(folderWith(), "a.safetensors");
  const header = JSON.stringify({
    __metadata__: { a: "b" },
    a: { dtype: "F32", shape: [2, 2], data_offsets: [0, 16] },
  });
  const pieces = [
    "0",
    "9",
    "-",
    "1e9",
    "99999999999",
    ",",
    "null",
    "[]",
    "F16",
    "constructor",
    "__proto__",
    "toString",
  ];
  const property = fc.property(damaged(header, pieces), (text) => {
    const size = BigUint64Array.of(BigInt(Buffer.byteLength(text)));
    writeFileSync(path, Buffer.concat([Buffer.from(size.buffer), Buffer.from(text), Buffer.alloc(16)]));
    let isSound;
    try {
      const file = new Safetensors(path, "");
      isSound = file.names.map((name) => file.read(name)).every(({ data, shape }) => data.length === sizeOf(shape));
    } catch (error) {
      isSound = error instanceof UserError && error.message.includes(path);
    }
    expect(isSound).toBe(true);
  });
  fc.assert(property, fuzzing);
});
