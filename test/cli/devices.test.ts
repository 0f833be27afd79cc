import { spawnSync } from "node:child_process";
import { cpSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test, vi } from "vitest";
import { readEvents } from "../../server/src/runs/events";
import { cliPath, nestling } from "../support/cli";
import { folderWith } from "../support/folder";
import { tinyCorpus } from "../support/tinyCorpus";

const TRAIN = "train --train train.conll --epochs 1 --threads 1 --out run";

/** Also gives the jobs other than probes that were started, each with its device. */
async function onGpuThat(GPU: string, command: string, cwd: string) {
  const env = { GPU, NESTLING_WORKER: join(import.meta.dirname, "../support/faultyGpu.mjs") };
  rmSync(join(cwd, "jobs.log"), { force: true });
  const result = await nestling(command.split(" "), { cwd, env });
  return { ...result, jobs: readFileSync(join(cwd, "jobs.log"), "utf8").match(/^(?!probe).+/gm) };
}

test("auto takes a faster GPU, and when that fails, training and prediction go on with one notice", async () => {
  const cwd = folderWith(tinyCorpus);
  expect(await onGpuThat("fails at work", TRAIN, cwd)).toMatchObject({
    status: 0,
    jobs: ["train webgpu", "train cpu"],
  });
  const notices = readEvents(join(cwd, "run")).filter(({ message }) => message?.includes("GPU"));
  expect(notices.map(({ message }) => message)).toEqual([
    "Going on with the CPU, after this on the GPU: The training process ended unexpectedly (exit status 9).",
  ]);

  const predict = "predict test.conll --model run --threads 1";
  const { stdout } = await nestling(`${predict} --device cpu`.split(" "), { cwd });
  for (const fault of ["fails to load", "fails at work"]) {
    expect(await onGpuThat(fault, predict, cwd)).toEqual({
      status: 0,
      stdout,
      stderr: expect.stringMatching(/^Going on with the CPU, after this on the GPU: .*\n$/),
      jobs: ["predict webgpu", "predict cpu"],
    });
  }

  const named = await onGpuThat("fails at work", `${predict} --device webgpu`, cwd);
  expect(named).toMatchObject({ stdout: "", stderr: expect.stringContaining("was lost"), jobs: ["predict webgpu"] });
});

test("a GPU that fails its trial is not said to be absent", async () => {
  const cwd = folderWith(tinyCorpus);
  await onGpuThat("stalls", TRAIN, cwd);
  const started = readEvents(join(cwd, "run")).find(({ kind }) => kind === "started");
  expect(started).toMatchObject({ device: "cpu", reason: "WebGPU failed a trial: SIGTERM" });
});

test("without ONNX Runtime, the lexicon still suggests and training says why it cannot", () => {
  const cwd = folderWith(tinyCorpus);
  for (const name of ["cli.js", "worker.js"]) cpSync(join(dirname(cliPath), name), join(cwd, name));
  const env = { ...process.env, NESTLING_WORKER: undefined, NODE_PATH: undefined };
  const run = (command) =>
    spawnSync(process.execPath, ["cli.js", ...command.split(" ")], { cwd, env, encoding: "utf8" });
  expect(run("suggest train.conll").stderr).toMatch(/^[1-9]\d* suggestions/);
  const { stderr } = run(TRAIN);
  expect(stderr).toMatch(/ONNX Runtime does not load on .* Lexicon suggestions work without it\.\n$/);
  expect(stderr.match(/Lexicon suggestions/g)).toHaveLength(1);
});

test("telemetry is off by the time that the runtime loads, whatever the environment said", async () => {
  vi.stubEnv("ORT_DISABLE_TELEMETRY", "0");
  vi.doMock("onnxruntime-node", () => ({ default: { env: { telemetrySwitch: process.env.ORT_DISABLE_TELEMETRY } } }));
  const { onnxRuntime } = await import("../../server/src/runtime/onnxRuntime");
  expect((await onnxRuntime()).env.telemetrySwitch).toBe("1");
});

test("a trainer that is killed, as for lack of memory, goes on in smaller parts, but not for ever", async () => {
  const killer = `const [, script, job, argument] = process.argv;
    const dies = script.endsWith("worker.js") && job === "train" && JSON.parse(argument).deaths < process.env.DEATHS;
    if (dies) process.kill(process.pid, "SIGKILL");`;
  const cwd = folderWith({ ...tinyCorpus, "killer.cjs": killer });
  const train = (DEATHS) =>
    nestling(`${TRAIN} --device cpu --resume`.split(" "), { cwd, env: { NODE_OPTIONS: "-r ./killer.cjs", DEATHS } });

  expect(await train("9")).toMatchObject({ status: 1, stderr: expect.stringMatching(/If memory ran out, free some/) });
  const { status, stderr } = await train("2");
  expect([status, stderr.match(/batches in smaller parts/g).length]).toEqual([0, 2]);
});
