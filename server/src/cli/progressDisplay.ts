import { writeSync } from "node:fs";
import { Socket } from "node:net";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { progress } from "../base/progress";
import type { Display } from "./progressThread";

/** Shows on standard error how a long command is getting on. A thread does that, as the main one may compute for minutes. */
export function displayProgress(command: string): void {
  const drawn = new Int32Array(new SharedArrayBuffer(4));
  const { isTTY, columns } = process.stderr;
  const workerData: Display = { command, drawn, width: isTTY ? (columns || 80) - 1 : undefined };
  const thread = new Worker(join(__dirname, "progressThread.js"), { workerData, execArgv: [] });
  // Where no thread can start, the command is none the worse.
  thread.on("error", () => {}).unref();
  progress.subscribe((report) => thread.postMessage(report));
  if (!isTTY) return;

  const erase = (): void => {
    const length = Atomics.exchange(drawn, 0, 0);
    if (length > 0) writeSync(process.stderr.fd, `\r${" ".repeat(length)}\r`);
  };
  process.on("exit", erase);
  for (const stream of [process.stdout, process.stderr].filter((each) => each instanceof Socket)) {
    const write = stream.write.bind(stream) as (...all: unknown[]) => boolean;
    stream.write = (...all: unknown[]) => {
      erase();
      // The terminal may now be a pager's, or wait for an answer.
      if (stream === process.stdout) thread.postMessage(null);
      return write(...all);
    };
  }
}
