import { messageOf } from "../base/errors";
import { STOP_SIGNALS } from "../base/signals";
import { discardHalfWrittenFiles } from "../base/writing";
import type { RunEventBody, TrainerMessage, TrainingJob, TrainingOutcome } from "../protocol/runs";
import { Lexicon } from "../ranking/lexicon";
import { discardDataset } from "../runs/dataset";
import { logEvent } from "../runs/events";
import { readMetrics, saveResults, saveRunLessons, saveRunLexicon } from "../runs/results";
import { saveRunSplitting } from "../runs/splitting";
import { watchForCancel } from "../runs/supervisor";
import { restricted } from "../runs/tagset";
import { discardCheckpoint } from "../training/checkpoint";
import { finalScores } from "../training/finalScores";
import { setUpRun } from "../training/setUp";
import { Trainer } from "../training/trainer";

export async function train(job: TrainingJob, tell: (message: TrainerMessage) => unknown): Promise<TrainingOutcome> {
  const { directory } = job;
  const signal = stopSignal(directory);
  const emit = (event: RunEventBody): void => logEvent(directory, event);
  try {
    discardHalfWrittenFiles(directory);
    // With metrics, only the tidying up was interrupted.
    if (!readMetrics(directory)) {
      const run = await setUpRun(job, emit, signal);
      saveRunLexicon(directory, Lexicon.from(restricted(run.dataset.train, run.settings.types)));
      saveRunSplitting(directory, run.dataset.train);
      saveRunLessons(directory, run.dataset.lessons ?? []);
      const standing = await new Trainer(run, emit, (areSaved) => tell({ kind: "steps", areSaved })).train(signal);
      saveResults(directory, await finalScores(run, standing));
    }
    discardCheckpoint(directory);
    discardDataset(directory);
    return { kind: "finished" };
  } catch (error) {
    return error === signal.reason ? { kind: "cancelled" } : { kind: "failed", message: messageOf(error) };
  }
}

/** Aborts on a cancel, on Ctrl+C, and when the supervisor is gone, since its claim on the run then lapses. */
function stopSignal(directory: string): AbortSignal {
  const controller = new AbortController();
  for (const event of [...STOP_SIGNALS, "disconnect"]) process.on(event, () => controller.abort());
  watchForCancel(directory, () => controller.abort());
  return controller.signal;
}
