import { sum } from "../base/collections";
import type { RunEventBody, RunProgress } from "../protocol/runs";

export type Emit = (event: RunEventBody) => void;

/** Lets an event through now and then: every second at first, and less often as the work goes on. */
export class Throttle {
  private readonly started = performance.now();
  private last = -Infinity;

  isDue(): boolean {
    const now = performance.now();
    if (now - this.last < Math.min(15_000, Math.max(1000, (now - this.started) / 100))) return false;
    this.last = now;
    return true;
  }
}

/** Turns steps into progress events, with the speed and the time left measured since this process began training. */
export class ProgressMeter {
  private readonly throttle = new Throttle();
  private readonly started = performance.now();
  private steps = 0;
  private sentences = 0;
  private losses: number[] = [];

  constructor(private readonly emit: Emit) {}

  get seconds(): number {
    return (performance.now() - this.started) / 1000;
  }

  record(at: Pick<RunProgress, "epoch" | "epochs" | "step" | "totalSteps">, loss: number, sentences: number): void {
    this.steps++;
    this.sentences += sentences;
    this.losses.push(loss);
    if (!this.throttle.isDue() && at.step < at.totalSteps) return;
    this.emit({
      kind: "progress",
      ...at,
      loss: sum(this.losses) / this.losses.length,
      sentencesPerSecond: this.sentences / this.seconds,
      secondsLeft: ((at.totalSteps - at.step) * this.seconds) / this.steps,
    });
    this.losses = [];
  }
}
