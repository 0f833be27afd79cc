import { availableParallelism } from "node:os";
import { UserError } from "../base/errors";
import { ending, forkWorker } from "../base/workerProcess";
import type { ChosenDevice, Device, DeviceChoice, ProbeRequest, ProbeResult, Workload } from "../protocol/devices";

const PROBE_TIMEOUT_MS = 60_000;

/** A GPU must win clearly, since a real step also pays for transfers. */
const REQUIRED_SPEED_UP = 1.5;

export interface DeviceRequest {
  readonly choice: DeviceChoice;
  readonly workload?: Workload;
  readonly threads: number;
  readonly nodePath?: string;
  readonly signal?: AbortSignal;
}

/**
 * The runtime does not say what its GPU is, and it may be a software renderer. So `auto` times a small piece of the
 * workload on both. A named device is only checked. Either happens in a process of its own, as a driver can crash.
 */
export async function chooseDevice(request: DeviceRequest): Promise<ChosenDevice> {
  const { choice } = request;
  if (choice === "cpu") return { device: choice, reason: "chosen by you" };

  if (choice !== "auto") {
    const named = await probe(choice, { ...request, workload: undefined });
    if ("milliseconds" in named) return { device: choice, reason: "chosen by you" };
    throw new UserError(
      `The device ${choice} does not work here (${named.failure}).`,
      "Choose the device auto or cpu.",
    );
  }
  const gpu = await probe("webgpu", request);
  if ("failure" in gpu) {
    const isAbsent = /adapter|backend/i.test(gpu.failure);
    return {
      device: "cpu",
      reason: isAbsent ? "no GPU is available to WebGPU" : `WebGPU failed a trial: ${causeIn(gpu.failure)}`,
    };
  }

  const cpu = await probe("cpu", request);
  const speedUp = "milliseconds" in cpu ? cpu.milliseconds / gpu.milliseconds : Infinity;
  return speedUp >= REQUIRED_SPEED_UP
    ? { device: "webgpu", reason: `${speedUp.toFixed(1)} times as fast as the CPU in a trial` }
    : { device: "cpu", reason: `the GPU ran a trial at only ${speedUp.toPrecision(2)} times the CPU's speed` };
}

export function fallbackNotice(failure: string): string {
  return `Going on with the CPU, after this on the GPU: ${causeIn(failure)}.`;
}

/** The first sentence of a failure's message, without its full stop. The rest is advice that does not apply to the CPU. */
function causeIn(failure: string): string {
  return failure.replace(/\.( [A-Z].*)?$/s, "");
}

/** Leaves the editor a core where there are more than two, and takes at most eight. */
export function defaultThreads(): number {
  const cores = availableParallelism();
  return Math.min(8, cores > 2 ? cores - 1 : cores);
}

export async function probe(
  device: Device,
  { workload, threads, nodePath, signal }: Omit<DeviceRequest, "choice">,
): Promise<ProbeResult> {
  const request: ProbeRequest = { device, workload, threads };
  const child = forkWorker("probe", request, {
    execPath: nodePath,
    timeout: PROBE_TIMEOUT_MS,
    signal,
    killSignal: "SIGKILL",
  });
  let result: ProbeResult | undefined;
  child.on("message", (message) => (result = message as ProbeResult));
  const failure = await ending(child);
  signal?.throwIfAborted();
  return result ?? { failure };
}
