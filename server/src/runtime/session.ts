import type { InferenceSession, Tensor as RuntimeTensor } from "onnxruntime-node";
import { messageOf } from "../base/errors";
import type { Device } from "../protocol/devices";
import { encodeOnnx, inputName, STOPPER, type Graph } from "../tensor/onnx/encode";
import type { Dim } from "../tensor/shape";
import { Tensor, topologicalOrder } from "../tensor/tensor";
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

const FEWEST_LOOP_STEPS = 8;

/** A graph compiled for a device. Running it blocks the thread, so sessions belong in child processes. */
export class Session {
  /** For WebGPU, loops are written out, so there is one for each power of two that their length has needed. */
  private readonly compiled = new Map<number | undefined, InferenceSession>();

  /** The sizes that such loops run over. */
  private readonly loopSizes: ReadonlySet<Dim>;

  private constructor(
    private readonly runtime: Runtime,
    /** Forgotten once nothing more will be compiled, since it may hold all the weights. */
    private graph: Graph | undefined,
    private readonly hardware: Hardware,
    private readonly residentOutputs: ReadonlySet<string>,
  ) {
    const nodes = hardware.device === "webgpu" ? topologicalOrder([...graph!.outputs.values()]) : [];
    this.loopSizes = new Set(nodes.filter(({ op }) => op === "scan").map(({ rows }) => rows));
  }

  static async create(graph: Graph, hardware: Hardware, residentOutputs: readonly string[] = []): Promise<Session> {
    const session = new Session(await onnxRuntime(), graph, hardware, new Set(residentOutputs));
    if (session.loopSizes.size === 0) {
      await session.compile(undefined);
      session.graph = undefined;
    }
    return session;
  }

  async run(feeds: Feeds): Promise<Results> {
    const inputs = this.runtimeTensors(feeds);
    const session = await this.sessionFor(inputs);
    const values = new Map<string, Floats>();
    const resident = new Map<string, Resident>();
    for (const [name, tensor] of Object.entries(await session.run(inputs))) {
      if (this.residentOutputs.has(name)) resident.set(name, new Resident(tensor));
      else values.set(name, { shape: tensor.dims, data: tensor.data as Float32Array });
    }
    return { values, resident };
  }

  /**
   * Runs an in-place graph. A result may share its memory with a feed that nothing reads afterwards.
   *
   * The runtime writes into the given memory, but its Node binding then copies every result into a fresh buffer too,
   * which takes longer than an optimiser's step. So the first result is one that the binding refuses to convert.
   */
  async runInto(feeds: Feeds, results: ReadonlyMap<string, Floats>): Promise<void> {
    const inputs = this.runtimeTensors(feeds);
    const session = await this.sessionFor(inputs);
    await session.run(inputs, { [STOPPER]: null, ...this.runtimeTensors(results) }).catch((error: unknown) => {
      if (!messageOf(error).startsWith("Non tensor type")) throw error;
    });
  }

  async dispose(): Promise<void> {
    for (const session of this.compiled.values()) await session.release();
  }

  private async sessionFor(inputs: Record<string, RuntimeTensor>): Promise<InferenceSession> {
    const steps = this.loopSteps(inputs);
    return this.compiled.get(steps) ?? this.compile(steps);
  }

  private loopSteps(inputs: Record<string, RuntimeTensor>): number | undefined {
    if (!this.graph) return undefined;
    const lengths = [...this.loopSizes].map((size) => {
      if (typeof size === "number") return size;
      const input = this.graph!.inputs.find(({ shape }) => shape.includes(size))!;
      return inputs[inputName(input)]!.dims[input.shape.indexOf(size)]!;
    });
    return 2 ** Math.ceil(Math.log2(Math.max(FEWEST_LOOP_STEPS, ...lengths)));
  }

  private async compile(loopSteps: number | undefined): Promise<InferenceSession> {
    const { device, threads } = this.hardware;
    const locationOf = (output: string): [string, "gpu-buffer" | "cpu"] => [
      output,
      this.residentOutputs.has(output) ? "gpu-buffer" : "cpu",
    ];
    const { model, weights } = encodeOnnx(this.graph!, loopSteps);
    const session = await this.runtime.InferenceSession.create(model, {
      externalData: weights,
      executionProviders: [device],
      intraOpNumThreads: threads,
      logSeverityLevel: 4,
      // Shapes change with every batch, so a memory plan per shape would only accumulate.
      enableMemPattern: false,
      ...(device === "webgpu" && {
        preferredOutputLocation: Object.fromEntries([...this.graph!.outputs.keys()].map(locationOf)),
      }),
      // Spinning threads slow everything down once the editor wants a core too.
      extra: { session: { intra_op: { allow_spinning: "0" }, set_denormal_as_zero: "1" } },
    });
    this.compiled.set(loopSteps, session);
    return session;
  }

  private runtimeTensors(feeds: Feeds): Record<string, RuntimeTensor> {
    return Object.fromEntries(
      [...feeds].map(([name, feed]) => [name, feed instanceof Resident ? feed.tensor : this.runtimeTensor(feed)]),
    );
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
    if (result instanceof Resident) remote.set(name, result);
    else found.set(name, result);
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
