import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { Safetensors } from "../../server/src/models/safetensors";
import { readEvents } from "../../server/src/runs/events";
import { createRun, readRun } from "../../server/src/runs/store";
import { floats } from "../../server/src/tensor/values";
import { loadCheckpoint, saveCheckpoint } from "../../server/src/training/checkpoint";
import { fixture } from "../models/tinyModels";
import { cliPath, nestling } from "../support/cli";
import { gpuTest, softwareGpu } from "../support/devices";
import { folderWith } from "../support/folder";
import { tinyCorpus } from "../support/tinyCorpus";

const words = (line: string) => line.split(" ");
const training = (out: string, rest = "") =>
  words(`train --train train.conll --out ${out} --threads 1 --device cpu ${rest}`.trim());
const fingerprint = (run: string) => new Safetensors(join(run, "model.safetensors"), "").metadata.fingerprint;
const listing = (folder: string) => readdirSync(folder, { recursive: true }).sort();

function zeroTheEnd(path: string) {
  const bytes = readFileSync(path);
  writeFileSync(path, bytes.fill(0, bytes.length - 64));
}

async function succeed(args: string[], cwd: string, env = {}) {
  const result = await nestling(args, { cwd, env });
  expect(result.status, result.stderr).toBe(0);
  return result;
}

test("on the sample, builtin recovers inner entities, and predict with evaluate gives the run's own scores", async () => {
  const [cwd, run] = [join(import.meta.dirname, "../../examples/conll"), join(folderWith(), "my run é")];
  const command = [
    ...words("train --train train.conll --dev dev.conll --test test.conll --threads 1 --json --out"),
    run,
  ];
  const { scores } = JSON.parse((await succeed(command, cwd)).stdout);
  expect(scores.default.within.f1).toBeGreaterThanOrEqual(0.5);

  for (const decode of ["default", "paper"]) {
    const predicted = join(run, "predicted.jsonl");
    writeFileSync(
      predicted,
      (await succeed([...words(`predict test.conll --decode ${decode} --device cpu --model`), run], cwd)).stdout,
    );
    const { stdout } = await succeed([...words("evaluate --gold test.conll --json --pred"), predicted], cwd);
    expect(JSON.parse(stdout)).toMatchObject(scores[decode]);
  }
});

test("a run depends on its seed and its flat labels alone", async () => {
  const flat = tinyCorpus["test.conll"].replace(/\|\S+/g, "");
  expect(flat).not.toBe(tinyCorpus["test.conll"]);
  const [nestedFolder, flatFolder] = [tinyCorpus["test.conll"], flat].map((text) =>
    folderWith({ "train.conll": text }),
  );
  const trained = async (cwd, out, options) => (
    await succeed(training(out, `--epochs 2 ${options}`), cwd),
    fingerprint(join(cwd, out))
  );

  const reference = await trained(flatFolder, "a", "--seed 1");
  expect(await trained(nestedFolder, "a", "--seed 1")).toBe(reference);
  expect(await trained(flatFolder, "b", "--seed 2")).not.toBe(reference);
  expect(await trained(nestedFolder, "c", "--keep-inner")).not.toBe(reference);
});

test("a run that is stopped, killed or left without a disk resumes to the weights of an uninterrupted one", async () => {
  const cwd = folderWith(tinyCorpus);
  const options = "--epochs 4 --batch-size 8 --gamma 0.3";
  const hasEpoch = (run) =>
    vi.waitUntil(() => readEvents(run).some(({ kind }) => kind === "epoch"), { timeout: 120_000, interval: 10 });
  // Meanwhile its claim lapses, as when a laptop sleeps, which must not end the command.
  const lapse = hasEpoch(join(cwd, "whole")).then(() => utimesSync(join(cwd, "whole/active.lock"), 0, 0));
  await Promise.all([succeed(training("whole", options), cwd), lapse]);
  // Its owner leaves alone a claim that somebody else has touched.
  rmSync(join(cwd, "whole/active.lock"), { recursive: true, force: true });

  const endings = { SIGINT: "cancelled", SIGTERM: "cancelled", SIGKILL: "interrupted" };
  for (const [signal, state] of Object.entries(endings)) {
    const run = join(cwd, signal);
    const child = spawn(process.execPath, [cliPath, ...training(signal, options)], {
      cwd,
      detached: true,
      stdio: "ignore",
    });
    await hasEpoch(run);
    process.kill(-child.pid, signal);
    await once(child, "close");
    // A killed process's claim lapses after ten seconds, which this spares us.
    if (signal === "SIGKILL") utimesSync(join(run, "active.lock"), 0, 0);
    expect(readRun(run).state).toBe(state);
  }

  const faults = ["ENOSPC", "EROFS"];
  for (const fault of faults) {
    const env = { NODE_OPTIONS: `--import ${new URL("../support/failingDisk.mjs", import.meta.url)}`, FAULT: fault };
    const { status, stderr } = await nestling(training(fault, options), { cwd, env });
    expect([status, stderr.trim().split("\n").at(-1)]).toEqual([
      1,
      expect.stringMatching(new RegExp(`${fault}.\\S+ cannot be written: ${fault}.*space and permissions`)),
    ]);
    expect(loadCheckpoint(join(cwd, fault)).standing.bestEpoch).toBe(1);
  }

  // A run has its own copy of the data.
  writeFileSync(join(cwd, "train.conll"), "changed B-ORG\n");
  for (const run of [...Object.keys(endings), ...faults]) {
    const { stderr } = await succeed(words(`train --resume --out ${run}`), cwd);
    expect(stderr).not.toContain("Epoch 1:");
    expect(fingerprint(join(cwd, run))).toBe(fingerprint(join(cwd, "whole")));
    expect(listing(join(cwd, run))).toEqual(listing(join(cwd, "whole")));
  }
});

test("Ctrl+C does not wait for a run to set up or to score, and loses no step", async () => {
  const cwd = folderWith(tinyCorpus);
  await succeed(training("whole", "--epochs 2"), cwd);
  const whole = readEvents(join(cwd, "whole"));
  const { totalSteps } = whole.find(({ kind }) => kind === "started");
  const epochsOf = (events) => events.filter(({ kind }) => kind === "epoch").map((event) => ({ ...event, time: "" }));

  const stepsBefore = { "lexicon.json": 0, "model.safetensors": totalSteps / 2, "scored.jsonl": totalSteps };
  for (const [file, steps] of Object.entries(stepsBefore)) {
    const [name, preload] = [`at-${steps}`, new URL("../support/deafTrainer.mjs", import.meta.url)];
    const env = { ...process.env, NODE_OPTIONS: `--import ${preload}`, DEAF_AT: file };
    const child = spawn(process.execPath, [cliPath, ...training(name, "--epochs 2")], { cwd, env, stdio: "ignore" });
    await vi.waitUntil(() => existsSync(join(cwd, `${file}.reached`)), { timeout: 120_000 });
    child.kill("SIGINT");
    await once(child, "close");
    const run = join(cwd, name);
    expect([readRun(run).state, loadCheckpoint(run).standing.step]).toEqual(["cancelled", steps]);

    await succeed(words(`train --resume --out ${name}`), cwd);
    expect(fingerprint(run)).toBe(fingerprint(join(cwd, "whole")));
    expect(epochsOf(readEvents(run))).toEqual(epochsOf(whole));
    expect(listing(run)).toEqual(listing(join(cwd, "whole")));
  }
});

test("with --top-layers the rest stays as pretrained, is computed once, and the run needs no encoder afterwards", async () => {
  const cwd = folderWith(tinyCorpus);
  const env = { NESTLING_CACHE: join(cwd, "cache") };
  for (const out of ["a", "b"]) {
    await succeed([...training(out, "--epochs 1 --top-layers 1 --head dspert --encoder"), fixture("bert")], cwd, env);
  }
  const computesFeatures = (out) => readEvents(join(cwd, out)).some(({ kind }) => kind === "features");
  expect([computesFeatures("a"), computesFeatures("b")]).toEqual([true, false]);
  expect(fingerprint(join(cwd, "b"))).toBe(fingerprint(join(cwd, "a")));

  const [before, after] = [fixture("bert"), join(cwd, "a")].map(
    (folder) => new Safetensors(join(folder, "model.safetensors"), ""),
  );
  const name = (layer) => `encoder.layer.${layer}.output.dense.weight`;
  expect(after.read(name(0))).toEqual(before.read(`bert.${name(0)}`));
  expect(after.read(name(1))).not.toEqual(before.read(`bert.${name(1)}`));

  writeFileSync(join(cwd, "notes.txt"), "Rain fell on the harbour. Nobody minded.\n");
  const { stdout } = await succeed(words("predict notes.txt --model a"), cwd);
  expect(
    stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).tokens.length),
  ).toEqual([6, 3]);
});

test("a CRF learns from mixed formats and tagsets, and predicts only the target types", async () => {
  const cwd = folderWith({ "train.conll": tinyCorpus["train.conll"].replaceAll("-LOC", "-GPE") });
  const options = "--head crf --epochs 6 --batch-size 8 --rename GPE=LOC --types LOC";
  await succeed([...training("run", options), "--train", join(import.meta.dirname, "../../examples/bsnlp")], cwd);

  const { types } = JSON.parse(readFileSync(join(cwd, "run/model.json"), "utf8"));
  expect([types.includes("ORG"), types.includes("GPE")]).toEqual([true, false]);
  const { stdout } = await succeed(words("predict train.conll --device cpu --model run"), cwd);
  expect(new Set(stdout.match(/(?<="type":")\w+/g))).toEqual(new Set(["LOC"]));
  // The default decoding also suggests from the run's lexicon.
  expect(new Set(readFileSync(join(cwd, "run/lexicon.json"), "utf8").match(/"(LOC|ORG|PER)"/g))).toEqual(
    new Set(['"LOC"']),
  );
});

test("the bsnlp preset trains its mix of the frozen layers", async () => {
  const cwd = folderWith(tinyCorpus);
  const env = { NESTLING_CACHE: join(cwd, "cache") };
  await succeed([...training("run", "--preset bsnlp --epochs 1 --encoder"), fixture("bert")], cwd, env);
  const [lower, upper] = new Safetensors(join(cwd, "run/model.safetensors"), "").read("mix.theta").data;
  expect(Math.abs(lower - upper)).toBeGreaterThan(0);
});

test("a sweep trains each combination once, in shards or whole, and refuses to mix in other settings", async () => {
  const cwd = folderWith(tinyCorpus);
  const sweep = (rest) =>
    words(`sweep --train train.conll --test test.conll --gammas 0,1 --device cpu --out grid ${rest}`);
  await succeed(sweep("--epochs 1 --shard 2/2"), cwd);
  expect(readdirSync(join(cwd, "grid"))).toEqual(["gamma-1-seed-1"]);

  const { stdout, stderr } = await succeed(sweep("--epochs 1"), cwd);
  expect(stderr.match(/Epoch 1/g)).toHaveLength(1);
  expect(
    stdout
      .trim()
      .split("\n")
      .map((line) => line.split("\t")[0]),
  ).toEqual(["gamma", "0", "1"]);
  expect((await nestling(sweep("--epochs 2"), { cwd })).stderr).toContain("differs from this one in: epochs");
});

const twoSentences = { "train.conll": "in O\nOslo B-LOC\n\nin O\nOslo B-LOC\n" };

gpuTest("auto passes over a software GPU, which still predicts when it is named", async () => {
  const cwd = folderWith(twoSentences);
  const { stderr } = await succeed(training("run", "--epochs 1 --device auto"), cwd, softwareGpu);
  expect(stderr).toContain("on cpu: the GPU ran a trial");
  const { stdout } = await succeed(words("predict train.conll --model run --device webgpu"), cwd, softwareGpu);
  expect(stdout.trim().split("\n")).toHaveLength(2);
});

// In software, a model of full size spends half a minute on its shaders.
test.runIf(process.env.NESTLING_TEST_GPU === "1")("a whole run trains on WebGPU", async () => {
  const { stderr } = await succeed(training("run", "--epochs 1 --device webgpu"), folderWith(twoSentences));
  expect(stderr).toContain("on webgpu");
});

describe("bad input gets one message with the next step, and changes no file", () => {
  test.each([
    ["a missing file", "train --train absent.conll --out run", /absent\.conll/],
    ["no entities", "train --train empty.conll --out run", /no entities to train on in empty\.conll\. Choose/],
    [
      "an encoder folder that is none",
      "train --train train.conll --encoder other --out run",
      /other is no encoder: it lacks/,
    ],
    [
      "an encoder path that is missing",
      "train --train train.conll --encoder ./a/b --out run",
      /Unknown encoder \.\/a\/b/,
    ],
    ["offline mode", "train --train train.conll --preset quick --out run", /HF_HUB_OFFLINE is set\. Unset it/],
    ["DSpERT on builtin", "train --train train.conll --head dspert --out run", /builtin encoder has none\. Choose/],
    ["a CRF on nested labels", "train --train train.conll --head crf --gold --out run", /cannot learn inner entities/],
    ["an unknown type", "train --train train.conll --types PRE --out run", /--types names PRE.*Their types are .*PER/],
    ["no topics", "train --train train.conll --dev-topic a --out run", /Only BSNLP files have topics/],
    ["an occupied folder", "train --train train.conll --out other", /other exists and is not an empty folder/],
    ["a missing device", "train --train train.conll --device cuda --out run", /cuda does not work here.*auto or cpu/],
    ["a folder that is no model", "predict train.conll --model other", /other is no trained model.*nestling train/],
    ["no such model", "suggest train.conll --model absent", /absent is no trained model/],
  ])("%s", async (_, command, message) => {
    const cwd = folderWith({ ...tinyCorpus, "empty.conll": "It O\nrains O\n\nStill O\n", "other/notes.md": "mine" });
    const before = listing(cwd);
    const env = { HF_HUB_OFFLINE: "1", HF_HUB_CACHE: join(cwd, "hub") };
    const { status, stdout, stderr } = await nestling(words(command), { cwd, env });
    expect({ status, stdout }).toEqual({ status: 1, stdout: "" });
    expect(stderr).toMatch(message);
    expect(stderr.trim().split("\n")).toHaveLength(1);
    expect(listing(cwd)).toEqual(before);
  });

  test.each(["--gamma 2", "--epochs 0", "--preset huge", "--gold --keep-inner"])(
    "%s is wrong usage",
    async (option) => {
      const cwd = folderWith(tinyCorpus);
      expect((await nestling(training("run", option), { cwd })).status).toBe(2);
      expect(existsSync(join(cwd, "run"))).toBe(false);
    },
  );

  test("a damaged or newer model file is named", async () => {
    const cwd = folderWith(tinyCorpus);
    await succeed(training("run", "--epochs 1"), cwd);
    const complaint = async () => (await nestling(words("predict test.conll --model run"), { cwd })).stderr;

    zeroTheEnd(join(cwd, "run/model.safetensors"));
    expect(await complaint()).toMatch(/model\.safetensors cannot be read: its numbers do not match .*\. Restore/);
    truncateSync(join(cwd, "run/model.safetensors"), 5000);
    expect(await complaint()).toMatch(/model\.safetensors cannot be read: it is cut short\. Restore/);
    rmSync(join(cwd, "run/model.safetensors"));
    expect(await nestling(words("train --resume --out run"), { cwd })).toMatchObject({
      status: 1,
      stdout: "",
      stderr: expect.stringMatching(
        /model\.safetensors cannot be read: .*its model is lost\. Restore it, or delete run/,
      ),
    });
    writeFileSync(join(cwd, "run/model.safetensors"), "");
    const path = join(cwd, "run/model.json");
    writeFileSync(path, readFileSync(path, "utf8").replace('"version":1', '"version":99'));
    expect(await complaint()).toMatch(/model\.json has format version 99.*Update Nestling/);
  });

  test("so is a damaged checkpoint", () => {
    const folder = folderWith();
    saveCheckpoint(folder, { ...loadCheckpoint(folder), state: new Map([["w", floats(Array(32).fill(1))]]) });
    zeroTheEnd(join(folder, "checkpoint.safetensors"));
    expect(() => loadCheckpoint(folder)).toThrow(/checkpoint\.safetensors cannot be read: .*checksum/);
  });

  test("so are a run's damaged results", async () => {
    const cwd = folderWith(tinyCorpus);
    await succeed(training("run", "--epochs 1 --test test.conll"), cwd);
    const complaintAbout = async (name, damage) => {
      const path = join(cwd, "run", name);
      const sound = readFileSync(path, "utf8");
      writeFileSync(path, damage(sound));
      const { stderr } = await nestling(words("report run --json"), { cwd });
      writeFileSync(path, sound);
      return stderr;
    };
    const withoutFirstLine = (text) => text.slice(text.indexOf("\n") + 1);
    expect(await complaintAbout("scored.jsonl", withoutFirstLine)).toMatch(/scored\.jsonl .* 17 of the 18 sentences/);
    expect(await complaintAbout("scored.jsonl", () => "{}\n")).toMatch(/scored\.jsonl .* line 1 is damaged/);
    expect(await complaintAbout("lexicon.json", () => "{}")).toMatch(/lexicon\.json cannot be read: it is damaged/);
  });

  test("a run that was killed while its folder was made can be started again", async () => {
    const killer = `const fs = require("node:fs"), { renameSync } = fs;
      fs.renameSync = (from, to) => (to.endsWith("run.json") ? process.kill(process.pid, "SIGKILL") : renameSync(from, to));`;
    const cwd = folderWith({ ...tinyCorpus, "killer.cjs": killer });
    await nestling(training("run", "--epochs 1"), { cwd, env: { NODE_OPTIONS: "--require ./killer.cjs" } });
    expect(listing(join(cwd, "run"))).toContain("data.json");
    expect(listing(join(cwd, "run"))).not.toContain("run.json");
    writeFileSync(join(cwd, "run/notes.txt"), "mine");
    expect((await nestling(training("run"), { cwd })).stderr).toContain("is not an empty folder");
    rmSync(join(cwd, "run/notes.txt"));
    await succeed(training("run", "--epochs 1"), cwd);
    expect(listing(join(cwd, "run"))).not.toContain("run.partial");
  });

  test("a model that cannot be written fails the run, which then resumes", async () => {
    const cwd = folderWith(tinyCorpus);
    createRun(join(cwd, "run"), { train: [join(cwd, "train.conll")], epochs: 1 });
    mkdirSync(join(cwd, "run/model.safetensors/obstacle"), { recursive: true });
    const resume = words("train --resume --out run");
    expect((await nestling(resume, { cwd })).stderr).toMatch(
      /model\.safetensors cannot be written.*space and permissions/,
    );
    expect(readRun(join(cwd, "run")).state).toBe("failed");

    rmSync(join(cwd, "run/model.safetensors"), { recursive: true });
    await succeed(resume, cwd);
  });
});
