/** The entry point of dist/runsThread.js: does one slow task away from the server's loop, answers, and ends. */
import { parentPort, workerData } from "node:worker_threads";
import { messageOf } from "../../base/errors";
import { reportTasks } from "../../report/tasks";
import { createRuns, profile, survey } from "./launchTasks";

const tasks = { ...reportTasks, survey, profile, createRuns };

export type Tasks = typeof tasks;
export type Reply = { readonly result: unknown } | { readonly failure: string };

const { task, request } = workerData as { task: keyof Tasks; request: never };
try {
  parentPort!.postMessage({ result: tasks[task](request) } satisfies Reply);
} catch (error) {
  parentPort!.postMessage({ failure: messageOf(error) } satisfies Reply);
}
