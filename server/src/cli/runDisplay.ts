import { SingleBar } from "cli-progress";
import type { RunEvent, RunEventBody } from "../protocol/runs";

/** Without a terminal there is no bar to redraw, so progress is logged this often. */
const LOG_INTERVAL_MS = 30_000;

/** Shows a run's events on standard error. */
export class RunDisplay {
  private bar?: SingleBar;
  private loggedAt = Date.now();

  readonly show = (event: RunEvent | RunEventBody): void => {
    switch (event.kind) {
      case "notice":
        return this.line(event.message);
      case "download":
        return this.progress(
          event.bytes / event.totalBytes,
          `downloading ${event.file}, ${megabytes(event.totalBytes)}`,
        );
      case "features":
        return this.progress(event.sentences / event.totalSentences, "computing the frozen layers, once");
      case "started":
        return this.line(
          `Training ${(event.parameters / 1e6).toFixed(1)}M parameters on ${event.device}: ${event.reason}.`,
        );
      case "progress": {
        const speed = `${event.sentencesPerSecond.toPrecision(3)} sentences/s`;
        const status = `epoch ${event.epoch}/${event.epochs}, ${speed}, ${duration(event.secondsLeft)} left`;
        return this.progress(event.step / event.totalSteps, status);
      }
      case "epoch":
        return this.line(
          `Epoch ${event.epoch}: loss ${event.loss.toFixed(3)}, dev F1 ${(100 * event.devF1).toFixed(1)}`,
        );
      default:
        return this.close();
    }
  };

  close(): void {
    this.bar?.stop();
    this.bar = undefined;
  }

  private line(text: string): void {
    this.close();
    console.error(text);
  }

  progress(share: number, status: string): void {
    if (process.stderr.isTTY) {
      if (!this.bar) {
        this.bar = new SingleBar({ format: "{bar} {percentage}% {status}", barsize: 20, clearOnComplete: true });
        this.bar.start(1, share, { status });
      }
      this.bar.update(share, { status });
    } else if (Date.now() - this.loggedAt > LOG_INTERVAL_MS) {
      this.loggedAt = Date.now();
      console.error(`${Math.floor(100 * share)}%: ${status}`);
    }
  }
}

export function duration(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

function megabytes(bytes: number): string {
  return `${Math.ceil(bytes / 1e6)} MB`;
}
