import { fstatSync } from "node:fs";
import { BufferReader, Parser } from "pickleparser";
import { openPromise as openZip } from "yauzl";
import { z } from "zod";
import { sizeOf } from "../../tensor/values";
import { readInto, TensorFile, unreadable, withFile, type StoredTensor } from "../tensorFile";

/** The list of a checkpoint's tensors takes some 50 kB. */
const MAX_PICKLE_BYTES = 2 ** 24;

/** The old format opens with this pickled number. */
const OLD_MAGIC = Buffer.from("80028a0a6cfc9c46f9206aa850192e", "hex");

const storageTypes = {
  "torch.FloatStorage": { dtype: "F32", bytes: 4 },
  "torch.HalfStorage": { dtype: "F16", bytes: 2 },
  "torch.BFloat16Storage": { dtype: "BF16", bytes: 2 },
  "torch.DoubleStorage": { dtype: "F64", bytes: 8 },
  "torch.LongStorage": { dtype: "I64", bytes: 8 },
  "torch.IntStorage": { dtype: "I32", bytes: 4 },
  "torch.ByteStorage": { dtype: "U8", bytes: 1 },
  "torch.BoolStorage": { dtype: "BOOL", bytes: 1 },
};

/** A pickle is a program that calls Python by name. These stand in for all that it may call, and only pass data on. */
const standIns = new Map<string, unknown>([
  ["collections.OrderedDict", (pairs: [string, unknown][] = []) => new Map(pairs)],
  ["torch._utils._rebuild_tensor_v2", (...view: unknown[]) => view.slice(0, 4)],
  ["torch._utils._rebuild_parameter", (tensor: unknown) => tensor],
  ...Object.entries(storageTypes),
]);

const count = z.int().nonnegative();
const storageSchema = z
  .tuple([z.literal("storage"), z.object({ dtype: z.string(), bytes: count }), z.string(), z.string(), count], z.null())
  .transform(([, type, key, , length]) => ({ ...type, key, length }));

/** A tensor is a view of a storage: an offset, a shape and strides. */
const viewsSchema = z.map(z.string(), z.tuple([storageSchema, count, z.array(count), z.array(count)]));
type Views = z.infer<typeof viewsSchema>;

interface Contents {
  readonly views: Views;
  /** Where each storage's numbers start in the file. */
  readonly starts: ReadonlyMap<string, number>;
}

/** Opens what `torch.save` wrote of a model's tensors, without executing anything in it. */
export async function openTorchFile(path: string, remedy: string): Promise<TensorFile> {
  const read = (start: number, bytes: number): Buffer =>
    withFile(path, remedy, (file) => readInto(Buffer.alloc(Math.min(bytes, MAX_PICKLE_BYTES)), file, start));
  const size = withFile(path, remedy, (file) => fstatSync(file).size);
  const head = read(0, size);
  try {
    const contents = head.toString("latin1", 0, 2) === "PK" ? await zipped(path, read) : consecutive(head);
    return new TensorFile(path, remedy, storedTensors(contents, size));
  } catch (error) {
    throw unreadable(path, error, remedy);
  }
}

/** Since PyTorch 1.6: an uncompressed zip archive, with a file for each storage. */
async function zipped(path: string, read: (start: number, bytes: number) => Buffer): Promise<Contents> {
  const archive = await openZip(path, { autoClose: false });
  const starts = new Map<string, number>();
  let pickle: Buffer = Buffer.alloc(0);
  try {
    for await (const entry of archive.eachEntry()) {
      const [, key] = /\/data\/([^/]+)$/.exec(entry.fileName) ?? [];
      if (!key && !entry.fileName.endsWith("/data.pkl")) continue;
      if (entry.compressionMethod !== 0) throw new Error("it is compressed, which torch.save never does");
      const { fileDataStart } = await archive.readLocalFileHeaderPromise(entry, { minimal: true });
      if (key) starts.set(key, fileDataStart);
      else pickle = read(fileDataStart, entry.uncompressedSize);
    }
  } finally {
    archive.close();
  }
  return { views: viewsOf(unpickle(new BufferReader(pickle))), starts };
}

/** Before that: four pickles, and then the storages in the order that the last one lists, each after its length. */
function consecutive(head: Buffer): Contents {
  if (!OLD_MAGIC.equals(head.subarray(0, OLD_MAGIC.length))) throw new Error("it is not in PyTorch's format");
  const reader = new BufferReader(head);
  reader.skip(OLD_MAGIC.length);
  const [, , tensors, keys] = Array.from({ length: 4 }, () => unpickle(reader));
  const views = viewsOf(tensors);
  const sizes = new Map([...views.values()].map(([{ key, length, bytes }]) => [key, length * bytes]));
  const starts = new Map<string, number>();
  let end = reader.position;
  for (const key of keys as string[]) {
    starts.set(key, end + 8);
    end += 8 + sizes.get(key)!;
  }
  return { views, starts };
}

function unpickle(reader: BufferReader): unknown {
  const resolve = (module: string, name: string): never => {
    if (!standIns.has(`${module}.${name}`)) throw new Error(`it holds a ${module}.${name}, and not only tensors`);
    return standIns.get(`${module}.${name}`) as never;
  };
  return new Parser({
    nameResolver: { resolve },
    persistentResolver: { resolve: (storage) => storage },
    unpicklingTypeOfDictionary: "Map",
  }).read(reader);
}

function viewsOf(unpickled: unknown): Views {
  const { data } = viewsSchema.safeParse(unpickled);
  if (!data) throw new Error("it is not a table of tensors");
  return data;
}

function storedTensors({ views, starts }: Contents, fileSize: number): Map<string, StoredTensor> {
  const tensors = new Map<string, StoredTensor>();
  for (const [name, [{ dtype, bytes, key }, offset, shape, strides]] of views) {
    const isInRows = shape.every((size, axis) => size === 1 || strides[axis] === sizeOf(shape.slice(axis + 1)));
    // Checkpoints that were converted from TensorFlow keep its matrices, as transposed views.
    const isTransposed = !isInRows && strides.join() === `1,${shape[0]}`;
    if (!isInRows && !isTransposed) continue;
    const start = starts.get(key)! + offset * bytes;
    const end = start + sizeOf(shape) * bytes;
    if (!(end <= fileSize)) throw new Error("it is cut short");
    tensors.set(name, { dtype, shape, start, end, isTransposed });
  }
  return tensors;
}
