import { createHash } from "node:crypto";
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { z } from "zod";
import { messageOf, UserError } from "../base/errors";
import { writeWhole } from "../base/writing";
import { toBfloat16, widenBfloat16, widenFloat16 } from "../tensor/halfPrecision";
import { sizeOf, type Floats } from "../tensor/values";

/** The format's own limit. */
const MAX_HEADER_BYTES = 100_000_000;

const VERIFIED_AT_ONCE = 2 ** 20;

const count = z.int().nonnegative();
const entrySchema = z.object({ dtype: z.string(), shape: z.array(count), data_offsets: z.tuple([count, count]) });
const headerSchema = z
  .looseObject({})
  .transform(({ __metadata__: metadata, ...entries }): unknown => ({ metadata: metadata ?? {}, entries }))
  .pipe(z.object({ metadata: z.record(z.string(), z.string()), entries: z.record(z.string(), entrySchema) }));
type Entry = z.infer<typeof entrySchema>;

const floatTypes = new Map<string, { bytes: number; widen?: (halves: Uint16Array, numbers: Float32Array) => void }>([
  ["F32", { bytes: 4 }],
  ["BF16", { bytes: 2, widen: widenBfloat16 }],
  ["F16", { bytes: 2, widen: widenFloat16 }],
]);

/** A safetensors file whose header has been checked against its size. Tensors are read on demand. */
export class Safetensors {
  readonly metadata: Readonly<Record<string, string>>;
  private readonly entries: ReadonlyMap<string, Entry>;
  private readonly dataStart: number;

  /** @param remedy What the user can do if the file is damaged. */
  constructor(
    readonly path: string,
    private readonly remedy: string,
  ) {
    const { header, dataStart } = this.withFile(readHeader);
    this.metadata = header.metadata;
    this.entries = new Map(Object.entries(header.entries));
    this.dataStart = dataStart;
  }

  get names(): string[] {
    return [...this.entries.keys()];
  }

  /** The number of values in a tensor that the file has. */
  sizeOf(name: string): number {
    return sizeOf(this.entries.get(name)!.shape);
  }

  /**
   * As float32, whichever floating-point type is stored.
   * @param into Memory of the tensor's size, to spare an allocation.
   */
  read(name: string, expectedShape?: readonly number[], into?: Float32Array): Floats {
    return this.withFile((file) => {
      const entry = this.entries.get(name);
      if (!entry) throw new Error(`it has no tensor ${name}`);
      const { dtype, shape, data_offsets: offsets } = entry;
      const type = floatTypes.get(dtype);
      if (!type) throw new Error(`${name} has the unsupported type ${dtype}`);
      if (offsets[1] - offsets[0] !== sizeOf(shape) * type.bytes) throw new Error(`${name} does not fill its shape`);
      if (expectedShape && shape.join() !== expectedShape.join()) {
        throw new Error(`${name} is [${shape.join(", ")}] where [${expectedShape.join(", ")}] is expected`);
      }
      // Narrower numbers are read into the end of the result, and widened where they lie.
      const data = into ?? new Float32Array(sizeOf(shape));
      const length = offsets[1] - offsets[0];
      const start = data.byteOffset + data.byteLength - length;
      readInto(new Uint8Array(data.buffer, start, length), file, this.dataStart + offsets[0]);
      type.widen?.(new Uint16Array(data.buffer, start, data.length), data);
      return { shape, data };
    });
  }

  /** Refuses a file of ours whose numbers are not those that were written. */
  verify(): this {
    const { fingerprint } = this.metadata;
    return this.withFile((file) => {
      const [hash, bytes] = [createHash("sha256"), Buffer.alloc(VERIFIED_AT_ONCE)];
      const { size } = fstatSync(file);
      for (let at = this.dataStart; at < size; at += bytes.length) {
        hash.update(readInto(bytes.subarray(0, size - at), file, at));
      }
      if (hash.digest("hex") !== fingerprint) throw new Error("its numbers do not match their checksum");
      return this;
    });
  }

  private withFile<T>(use: (file: number) => T): T {
    let file: number | undefined;
    try {
      file = openSync(this.path, "r");
      return use(file);
    } catch (error) {
      throw new UserError(`${this.path} cannot be read: ${messageOf(error)}.`, this.remedy);
    } finally {
      if (file !== undefined) closeSync(file);
    }
  }
}

/**
 * Replaces the file in one step, so that a crash or a full disk leaves the old one whole. Its metadata gains a
 * `fingerprint`, the SHA-256 of all that follows the header.
 */
export function writeSafetensors(
  path: string,
  tensors: ReadonlyMap<string, Floats>,
  metadata: Record<string, string> = {},
  dtype: "F32" | "BF16" = "F32",
): void {
  let offset = 0;
  const entries = [...tensors].map(([name, { shape, data }]): [string, Entry] => [
    name,
    { dtype, shape: [...shape], data_offsets: [offset, (offset += data.length * floatTypes.get(dtype)!.bytes)] },
  ]);
  const stored = [...tensors.values()].map(({ data }) => (dtype === "F32" ? data : toBfloat16(data)));
  const fingerprint = stored.reduce((hash, data) => hash.update(data), createHash("sha256")).digest("hex");
  const json = Buffer.from(
    JSON.stringify({ __metadata__: { ...metadata, fingerprint }, ...Object.fromEntries(entries) }),
  );
  const header = Buffer.alloc(8 + Math.ceil(json.length / 8) * 8, " ");
  header.writeBigUInt64LE(BigInt(header.length - 8));
  json.copy(header, 8);

  writeWhole(path, [header, ...stored]);
}

function readHeader(file: number): { header: z.infer<typeof headerSchema>; dataStart: number } {
  const fileSize = fstatSync(file).size;
  const headerSize = Number(readInto(Buffer.alloc(8), file, 0).readBigUInt64LE());
  const dataStart = 8 + headerSize;
  if (headerSize > MAX_HEADER_BYTES || dataStart > fileSize) throw new Error("it is not in safetensors format");

  const parsed = headerSchema.safeParse(JSON.parse(readInto(Buffer.alloc(headerSize), file, 8).toString()));
  if (!parsed.success) throw new Error("its header is malformed");
  for (const entry of Object.values(parsed.data.entries)) {
    if (dataStart + entry.data_offsets[1] > fileSize) throw new Error("it is cut short");
  }
  return { header: parsed.data, dataStart };
}

function readInto<Bytes extends Uint8Array>(bytes: Bytes, file: number, position: number): Bytes {
  const { length } = bytes;
  for (let done = 0; done < length;) {
    const read = readSync(file, bytes, done, Math.min(length - done, 2 ** 30), position + done);
    if (read === 0) throw new Error("it is cut short");
    done += read;
  }
  return bytes;
}
