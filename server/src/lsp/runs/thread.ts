/** The entry point of dist/runsThread.js: does one slow task away from the server's loop, answers, and ends. */
import { parentPort, workerData } from "node:worker_threads";
import { reportTasks } from "../../report/tasks";
import { createRuns, profile, survey } from "./launchTasks";

const tasks = { ...reportTasks, survey, profile, createRuns };

export type Tasks = typeof tasks;

const { task, request } = workerData as { task: keyof Tasks; request: never };
parentPort!.postMessage(tasks[task](request));
