/** The entry point of dist/progressThread.js. It writes by itself, since `console` would wait for the main thread. */
import { writeSync } from "node:fs";
import { parentPort, workerData } from "node:worker_threads";
import type { Progress } from "../base/progress";
import { duration } from "../protocol/runsPanelText";

export interface Display {
  readonly command: string;
  /** Of the terminal, if there is one. */
  readonly width?: number;
  /** The length of the line that is on the terminal now. */
  readonly drawn: Int32Array;
}

const STANDARD_ERROR = 2;
const QUIET_SECONDS = 2;
const LOG_SECONDS = 30;

const { command, width, drawn } = workerData as Display;
/** Null hides the line until the next report. */
let latest: Progress | null = { status: "working" };
let logged: { seconds: number; progress: Progress } | undefined;

parentPort!.on("message", (progress: Progress | null) => (latest = progress));
setInterval(() => {
  const seconds = process.uptime();
  if (!latest || seconds < QUIET_SECONDS) return;
  const share = latest.share === undefined ? "" : `${Math.floor(100 * latest.share)}% `;
  const line = `nestling ${command} [${duration(seconds)}] ${share}${latest.status}`;
  if (width) {
    const fitted = line.padEnd(Atomics.load(drawn, 0)).slice(0, width);
    Atomics.store(drawn, 0, fitted.length);
    writeSync(STANDARD_ERROR, `\r${fitted}`);
  } else if (isDue(seconds)) {
    logged = { seconds, progress: latest };
    writeSync(STANDARD_ERROR, `${line}\n`);
  }
}, 250);

/** A log hears ever more seldom of a command with no news, which may only be waiting for its input. */
function isDue(seconds: number): boolean {
  if (!logged) return true;
  return seconds > logged.seconds + LOG_SECONDS && (latest !== logged.progress || seconds > 2 * logged.seconds);
}
