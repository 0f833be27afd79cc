import type { Socket } from "node:net";
import { resolve } from "node:path";
import { messageOf, UserError } from "../base/errors";
import { ending, forkWorker } from "../base/workerProcess";
import { readArchitecture } from "../models/modelFolder";
import { openChannel } from "../protocol/channel";
import type { DeviceChoice } from "../protocol/devices";
import type { Caller } from "../protocol/panel";
import type { Predictor, PredictorApi, PredictorJob } from "../protocol/predictor";
import { chooseDevice, defaultThreads, fallbackNotice } from "../runs/devices";

export interface PredictorOptions {
  readonly modelDirectory: string;
  readonly device: DeviceChoice;
  readonly threads?: number;
  readonly float32?: boolean;
  readonly nodePath?: string;
  /** Hears that `auto` has given up the GPU. */
  readonly tell?: (notice: string) => void;
}

/** Loads a model in a child process, which ends with this one. */
export async function startPredictor(options: PredictorOptions): Promise<Predictor> {
  const workload = readArchitecture(options.modelDirectory).transformer ? "transformer" : "recurrent";
  const threads = options.threads || defaultThreads();
  const nodePath = options.nodePath || undefined;
  const chosen = await chooseDevice({ choice: options.device, workload, threads, nodePath });
  const job = { modelDirectory: resolve(options.modelDirectory), threads, float32: options.float32, ...chosen };
  if (options.device !== "auto" || chosen.device === "cpu") return start(job, nodePath);

  const onCpu = async (failure: unknown): Promise<Predictor> => {
    const predictor = await start({ ...job, device: "cpu", reason: `${chosen.device} failed` }, nodePath);
    options.tell?.(fallbackNotice(messageOf(failure)));
    return predictor;
  };
  return start(job, nodePath).then((onGpu) => fallingBack(onGpu, onCpu), onCpu);
}

/** Once `first` has failed, its replacement answers that request and all later ones. */
function fallingBack(first: Predictor, replace: (failure: unknown) => Promise<Predictor>): Predictor {
  let current = first;
  let replacing: Promise<Predictor> | undefined;
  let isDisposed = false;
  return {
    get info() {
      return current.info;
    },
    async predict(sentences) {
      try {
        if (!replacing) return await first.predict(sentences);
      } catch (error) {
        if (isDisposed) throw error;
        first.dispose();
        replacing ??= replace(error);
      }
      current = await replacing;
      if (isDisposed) current.dispose();
      return current.predict(sentences);
    },
    dispose() {
      isDisposed = true;
      current.dispose();
    },
  };
}

async function start(job: PredictorJob, nodePath?: string): Promise<Predictor> {
  const child = forkWorker("predict", job, { execPath: nodePath });
  const { call, abandon } = openChannel<PredictorApi>(
    {},
    // A failed send means that the process has ended, which is reported below.
    { post: (message: object) => child.send(message, () => {}), on: (receive) => child.on("message", receive) },
  );
  let failure: Error | undefined;
  void ending(child).then((how) => {
    failure = new Error(`The model's process ended unexpectedly (${how}). Try again, or choose the device cpu.`);
    abandon(failure);
  });

  let waiting = 0;
  // A model that waits for work must not keep its program from ending.
  const count = (change: number): void => {
    waiting += change;
    for (const handle of [child, child.channel, child.stderr as Socket | null]) handle?.[waiting ? "ref" : "unref"]();
  };
  const ask: Caller<PredictorApi> = async (method, params) => {
    count(1);
    try {
      return await call(method, params);
    } catch (error) {
      child.kill();
      throw new UserError(messageOf(failure ?? error), "");
    } finally {
      count(-1);
    }
  };
  const info = await ask("load", {});
  return { info, predict: (sentences) => ask("predict", sentences), dispose: () => void child.kill() };
}
