import { fork, type ChildProcess, type ForkOptions } from "node:child_process";
import { join } from "node:path";

/** What `dist/worker.js` can be started to do. */
export type WorkerJob = "probe" | "predict" | "train" | "queue";

/** @param options.execPath Another Node than the one that runs us. */
export function forkWorker(job: WorkerJob, argument: unknown, options: ForkOptions = {}): ChildProcess {
  const script = process.env.NESTLING_WORKER ?? join(__dirname, "worker.js");
  return fork(script, [job, JSON.stringify(argument)], {
    execArgv: ["--expose-gc"],
    stdio: ["ignore", "ignore", "pipe", "ipc"],
    // Inside desktop VS Code, our executable is Electron.
    env: { ...process.env, ELECTRON_RUN_AS_NODE: "1", ORT_DISABLE_TELEMETRY: "1" },
    ...options,
  });
}

/** Resolves when the process has ended, with a few words on how. */
export function ending(child: ChildProcess): Promise<string> {
  let errors = "";
  child.stderr?.on("data", (chunk) => (errors = (errors + String(chunk)).slice(-2000)));
  return new Promise((resolve) => {
    child.on("error", (error) => child.pid === undefined && resolve(error.message));
    child.on("close", (status, signal) => {
      const lastLine = errors.trim().split("\n").at(-1);
      resolve([signal ?? `exit status ${status}`, lastLine].filter(Boolean).join(": "));
    });
  });
}
