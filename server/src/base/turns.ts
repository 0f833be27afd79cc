import { setImmediate } from "node:timers/promises";

const TURN_MS = 10;

/** Divides long work into short turns, so that keystrokes and answers are seen to in between. */
export class Turns {
  private end = 0;

  constructor(private readonly signal?: AbortSignal) {}

  /** True at first, so that whoever starts the work is not held up by it. */
  get isOver(): boolean {
    return performance.now() >= this.end;
  }

  async next(): Promise<void> {
    await setImmediate(undefined, { signal: this.signal });
    this.end = performance.now() + TURN_MS;
  }
}
