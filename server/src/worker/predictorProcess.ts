import { resolve } from "node:path";
import { UserError } from "../base/errors";
import { ending, forkWorker } from "../base/workerProcess";
import { readArchitecture } from "../models/modelFolder";
import type { DeviceChoice } from "../protocol/devices";
import type { Predictor, PredictorJob, PredictorReply } from "../protocol/predictor";
import { chooseDevice, defaultThreads } from "../runs/devices";

export interface PredictorOptions {
  readonly modelDirectory: string;
  readonly device: DeviceChoice;
  readonly threads?: number;
  readonly float32?: boolean;
  readonly nodePath?: string;
}

/** Loads a model in a child process, which ends with this one. */
export async function startPredictor(options: PredictorOptions): Promise<Predictor> {
  const workload = readArchitecture(options.modelDirectory).transformer ? "transformer" : "recurrent";
  const threads = options.threads || defaultThreads();
  const nodePath = options.nodePath || undefined;
  const chosen = await chooseDevice({ choice: options.device, workload, threads, nodePath });
  const job = { modelDirectory: resolve(options.modelDirectory), threads, float32: options.float32, ...chosen };
  try {
    return await start(job, nodePath);
  } catch (error) {
    if (options.device !== "auto" || chosen.device === "cpu") throw error;
    return start({ ...job, device: "cpu", reason: `the model did not load on ${chosen.device}` }, nodePath);
  }
}

async function start(job: PredictorJob, nodePath?: string): Promise<Predictor> {
  const child = forkWorker("predict", job, { execPath: nodePath });
  const awaiting: ((reply: PredictorReply) => void)[] = [];
  let failure: PredictorReply | undefined;
  child.on("message", (reply: PredictorReply) => awaiting.shift()?.(reply));
  void ending(child).then((how) => {
    const message = `The model's process ended unexpectedly (${how}). Try again, or choose the device cpu.`;
    failure = { kind: "failed", message };
    for (const settle of awaiting.splice(0)) settle(failure);
  });

  const nextReply = async <Kind>(kind: Kind): Promise<Extract<PredictorReply, { kind: Kind }>> => {
    const reply = failure ?? (await new Promise<PredictorReply>((settle) => awaiting.push(settle)));
    if (reply.kind === kind) return reply as Extract<PredictorReply, { kind: Kind }>;
    throw new UserError(reply.kind === "failed" ? reply.message : `The model's process answered out of turn.`, "");
  };

  const { info } = await nextReply("ready" as const);
  return {
    info,
    async predict(sentences) {
      // A failed send means that the process has ended, which is reported above.
      child.send(sentences, () => undefined);
      return (await nextReply("candidates" as const)).candidates;
    },
    dispose: () => void child.kill(),
  };
}
