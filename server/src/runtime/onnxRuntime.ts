import type * as OnnxRuntime from "onnxruntime-node";
import { loadFailure } from "./requirements";

export type Runtime = typeof OnnxRuntime;

let loading: Promise<Runtime> | undefined;

/** Loads the native library on first use, so that everything else works on platforms that lack it. */
export function onnxRuntime(): Promise<Runtime> {
  return (loading ??= load());
}

async function load(): Promise<Runtime> {
  // The library uploads telemetry unless this is set before it loads.
  process.env.ORT_DISABLE_TELEMETRY = "1";
  try {
    const { default: runtime } = await import("onnxruntime-node");
    runtime.env.logLevel = "fatal";
    return runtime;
  } catch (error) {
    throw loadFailure(error);
  }
}
