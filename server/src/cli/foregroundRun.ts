import { UserError } from "../base/errors";
import { reportProgress } from "../base/progress";
import { STOP_SIGNALS } from "../base/signals";
import { verifyModel } from "../models/modelFolder";
import { openEncoder } from "../models/pretrained/encoderFiles";
import type { RunSettings, RunSummary } from "../protocol/runs";
import { learntNothing } from "../protocol/runsPanelText";
import { cancelRun, runAttached } from "../runs/control";
import { chooseDevice, defaultThreads } from "../runs/devices";
import { BUILTIN } from "../runs/presets";
import type { RunHardware } from "../runs/supervisor";
import { showRunEvent } from "./runDisplay";

/** Fetches the encoder and tries a named device before a run is created, so that a failure leaves no folder. */
export async function preflight({ encoder, device, threads = defaultThreads() }: RunSettings): Promise<void> {
  if (device !== "auto") await chooseDevice({ choice: device, threads });
  if (encoder === BUILTIN) return;
  await openEncoder(encoder, {
    onProgress: (file, bytes, totalBytes) => showRunEvent({ kind: "download", file, bytes, totalBytes }),
  });
}

/** Trains a run with its progress on screen. The first signal stops it at a checkpoint, and the second at once. */
export async function trainInForeground(directory: string, hardware: RunHardware): Promise<RunSummary> {
  reportProgress("setting up the run");
  const cancel = (): void => {
    cancelRun(directory);
    console.error("Stopping once every step is saved. Interrupt again to stop at once.");
  };
  for (const signal of STOP_SIGNALS) process.once(signal, cancel);
  const run = await runAttached(directory, showRunEvent, hardware).finally(() => {
    for (const signal of STOP_SIGNALS) process.off(signal, cancel);
  });
  if (run.state === "finished") {
    verifyModel(
      directory,
      `The run has finished, but its model is lost. Restore it, or delete ${directory} and train again.`,
    );
    const warning = learntNothing(run);
    if (warning) console.error(warning);
    return run;
  }

  const last = run.events.at(-1);
  if (last?.kind === "failed") throw new UserError(last.message, "");
  throw new UserError("Training was stopped.", `To go on from there: nestling train --resume --out ${directory}`);
}
