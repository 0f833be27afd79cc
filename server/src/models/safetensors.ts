import { createHash } from "node:crypto";
import { fstatSync } from "node:fs";
import { z } from "zod";
import { writeWhole } from "../base/writing";
import { toBfloat16 } from "../tensor/halfPrecision";
import type { Floats } from "../tensor/values";
import { floatTypes, readInto, TensorFile, withFile, type StoredTensor } from "./tensorFile";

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

interface Header {
  readonly metadata: Readonly<Record<string, string>>;
  readonly tensors: ReadonlyMap<string, StoredTensor>;
  readonly dataStart: number;
}

/** A safetensors file whose header has been checked against its size. */
export class Safetensors extends TensorFile {
  readonly metadata: Header["metadata"];
  private readonly dataStart: number;

  constructor(path: string, remedy: string) {
    const { metadata, tensors, dataStart } = withFile(path, remedy, readHeader);
    super(path, remedy, tensors);
    this.metadata = metadata;
    this.dataStart = dataStart;
  }

  /** Refuses a file of ours whose numbers are not those that were written. */
  verify(): this {
    return withFile(this.path, this.remedy, (file) => {
      const [hash, bytes] = [createHash("sha256"), Buffer.alloc(VERIFIED_AT_ONCE)];
      const { size } = fstatSync(file);
      for (let at = this.dataStart; at < size; at += bytes.length) {
        hash.update(readInto(bytes.subarray(0, size - at), file, at));
      }
      if (hash.digest("hex") !== this.metadata.fingerprint) throw new Error("its numbers do not match their checksum");
      return this;
    });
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

function readHeader(file: number): Header {
  const fileSize = fstatSync(file).size;
  const headerSize = Number(readInto(Buffer.alloc(8), file, 0).readBigUInt64LE());
  const dataStart = 8 + headerSize;
  if (headerSize > MAX_HEADER_BYTES || dataStart > fileSize) throw new Error("it is not in safetensors format");

  const parsed = headerSchema.safeParse(JSON.parse(readInto(Buffer.alloc(headerSize), file, 8).toString()));
  if (!parsed.success) throw new Error("its header is malformed");
  const tensors = new Map<string, StoredTensor>();
  for (const [name, { dtype, shape, data_offsets: offsets }] of Object.entries(parsed.data.entries)) {
    if (dataStart + offsets[1] > fileSize) throw new Error("it is cut short");
    tensors.set(name, { dtype, shape, start: dataStart + offsets[0], end: dataStart + offsets[1] });
  }
  return { metadata: parsed.data.metadata, tensors, dataStart };
}
