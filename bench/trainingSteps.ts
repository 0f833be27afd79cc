// Takes the first steps of a real run, and prints its peak memory and the time that all of it would take.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command } from "commander";
import { addRunOptions, requestOf, wholeNumber, type RunOptions } from "../server/src/cli/runOptions";
import type { RunEventBody, RunRequest } from "../server/src/protocol/runs";
import { chooseDevice, defaultThreads } from "../server/src/runs/devices";
import { createRun } from "../server/src/runs/store";
import { setUpRun } from "../server/src/training/setUp";
import { Trainer } from "../server/src/training/trainer";
import { runProgram } from "./program";

async function measure(request: RunRequest, steps: number, directory: string): Promise<void> {
  const { preset, head, batchSize } = createRun(directory, request).settings;
  const threads = request.threads ?? defaultThreads();
  const chosen = await chooseDevice({ choice: request.device ?? "cpu", workload: "transformer", threads });
  const stop = new AbortController();
  let start = { wall: 0, cpu: process.cpuUsage(), parameters: 0 };

  const emit = (event: RunEventBody): void => {
    if (event.kind === "started") start = { wall: performance.now(), cpu: process.cpuUsage(), ...event };
    if (event.kind !== "progress" || event.step < steps) return;
    const { user, system } = process.cpuUsage(start.cpu);
    const cpuSecondsPerStep = (user + system) / 1e6 / event.step;
    console.log({
      ...{ preset, head, batchSize, device: chosen.device, threads, parameters: start.parameters },
      ...{ steps: event.step, totalSteps: event.totalSteps, loss: event.loss },
      secondsPerStep: (performance.now() - start.wall) / 1000 / event.step,
      cpuSecondsPerStep,
      projectedCpuHours: (cpuSecondsPerStep * event.totalSteps) / 3600,
      peakGigabytes: (process.resourceUsage().maxRSS * 1024) / 1e9,
    });
    stop.abort();
  };
  const run = await setUpRun({ directory, threads, ...chosen }, emit, stop.signal);
  await new Trainer(run, emit).train(stop.signal).catch((error: unknown) => {
    if (!stop.signal.aborted) throw error;
  });
}

const program = addRunOptions(new Command("npm run bench:steps --"))
  .option("--steps <n>", "how many to take", wholeNumber(1), 24)
  .action(async (options: RunOptions & { steps: number }, command: Command) => {
    const folder = mkdtempSync(join(tmpdir(), "nestling-"));
    await measure(requestOf(options, command), options.steps, folder).finally(() =>
      rmSync(folder, { recursive: true }),
    );
  });

runProgram(program);
