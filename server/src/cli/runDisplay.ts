import { reportProgress } from "../base/progress";
import type { RunEventBody } from "../protocol/runs";
import { duration } from "../protocol/runsPanelText";

/** Shows a run's events on standard error. */
export function showRunEvent(event: RunEventBody): void {
  switch (event.kind) {
    case "notice":
      return console.error(event.message);
    case "download":
      return reportProgress(
        `downloading ${event.file}, ${Math.ceil(event.totalBytes / 1e6)} MB`,
        event.bytes / event.totalBytes,
      );
    case "features":
      return reportProgress("computing the frozen layers, once", event.sentences / event.totalSentences);
    case "started":
      return console.error(
        `Training ${(event.parameters / 1e6).toFixed(1)}M parameters on ${event.device}: ${event.reason}.`,
      );
    case "progress": {
      const speed = `${event.sentencesPerSecond.toPrecision(3)} sentences/s`;
      const status = `epoch ${event.epoch}/${event.epochs}, ${speed}, ${duration(event.secondsLeft)} left`;
      return reportProgress(status, event.step / event.totalSteps);
    }
    case "epoch":
      return console.error(
        `Epoch ${event.epoch}: loss ${event.loss.toFixed(3)}, dev F1 ${(100 * event.devF1).toFixed(1)}`,
      );
  }
}
