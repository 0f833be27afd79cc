import type { InferenceSession, Tensor as RuntimeTensor } from "onnxruntime-node";
import type { Device } from "../protocol/devices";
import { encodeOnnx, type Graph } from "../tensor/onnx/encode";
import { Tensor } from "../tensor/tensor";
import type { Floats, Values } from "../tensor/values";
import { onnxRuntime, type Runtime } from "./onnxRuntime";

export interface Hardware {
  readonly device: Device;
  readonly threads: number;
  /** Forgo 8-bit arithmetic. */
  readonly float32?: boolean;
}

export function allowsInt8({ device, float32 }: Hardware): boolean {
  return device === "cpu" && !float32;
}

/** A result that stays where it was computed, to be fed to a later run or fetched by {@link download}. */
export class Resident {
  constructor(readonly tensor: RuntimeTensor) {}

  dispose(): void {
    this.tensor.dispose();
  }
}

export type Feeds = ReadonlyMap<string, Values | Resident>;

export interface Results {
  readonly values: ReadonlyMap<string, Floats>;
  readonly resident: ReadonlyMap<string, Resident>;
}

/** A graph compiled for a device. Running it blocks the thread, so sessions belong in child processes. */
export class Session {
  private constructor(
    private readonly runtime: Runtime,
    private readonly session: InferenceSession,
    private readonly residentOutputs: ReadonlySet<string>,
  ) {}

  static async create(graph: Graph, hardware: Hardware, residentOutputs: readonly string[] = []): Promise<Session> {
    const runtime = await onnxRuntime();
    const locationOf = (output: string): [string, "gpu-buffer" | "cpu"] => [
      output,
      residentOutputs.includes(output) ? "gpu-buffer" : "cpu",
    ];
    const session = await runtime.InferenceSession.create(encodeOnnx(graph), {
      executionProviders: [hardware.device],
      intraOpNumThreads: hardware.threads,
      logSeverityLevel: 4,
      // Shapes change with every batch, so a memory plan per shape would only accumulate.
      enableMemPattern: false,
      ...(hardware.device === "webgpu" && {
        preferredOutputLocation: Object.fromEntries([...graph.outputs.keys()].map(locationOf)),
      }),
      // Spinning threads slow everything down once the editor wants a core too.
      extra: { session: { intra_op: { allow_spinning: "0" }, set_denormal_as_zero: "1" } },
    });
    return new Session(runtime, session, new Set(residentOutputs));
  }

  async run(feeds: Feeds): Promise<Results> {
    const inputs: Record<string, RuntimeTensor> = {};
    for (const [name, feed] of feeds) {
      inputs[name] = feed instanceof Resident ? feed.tensor : this.runtimeTensor(feed);
    }
    const values = new Map<string, Floats>();
    const resident = new Map<string, Resident>();
    for (const [name, tensor] of Object.entries(await this.session.run(inputs))) {
      if (this.residentOutputs.has(name)) resident.set(name, new Resident(tensor));
      else values.set(name, { shape: tensor.dims, data: tensor.data as Float32Array });
    }
    return { values, resident };
  }

  dispose(): Promise<void> {
    return this.session.release();
  }

  private runtimeTensor({ data, shape }: Values): RuntimeTensor {
    const { Tensor } = this.runtime;
    return data instanceof Int32Array ? new Tensor("int32", data, shape) : new Tensor("float32", data, shape);
  }
}

/** Brings results into memory. The binding aborts the process if asked for a GPU buffer's data, so a graph copies it. */
export async function download(
  results: ReadonlyMap<string, Floats | Resident>,
  hardware: Hardware,
): Promise<Map<string, Floats>> {
  const found = new Map<string, Floats>();
  const remote = new Map<string, Resident>();
  for (const [name, result] of results) {
    if (!(result instanceof Resident)) found.set(name, result);
    else if (result.tensor.location !== "cpu") remote.set(name, result);
    else found.set(name, { shape: result.tensor.dims, data: result.tensor.data as Float32Array });
  }
  if (remote.size === 0) return found;

  const inputs = [...remote].map(([name, { tensor }]) => Tensor.input(name, tensor.dims));
  const names = [...remote.keys()];
  const outputs = new Map(inputs.map((input, index) => [`copy:${names[index]}`, input.maximum(input)]));
  const session = await Session.create({ inputs, outputs }, hardware);
  const { values } = await session.run(remote);
  await session.dispose();
  for (const name of names) found.set(name, values.get(`copy:${name}`)!);
  return found;
}
