/** How long the editor keeps a user waiting on large corpora, measured through LSP on copies of them. */
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Command } from "commander";
import type { PresetName } from "../../server/src/protocol/runs";
import { cancelRun, enqueueRuns, followRun } from "../../server/src/runs/control";
import { createRun, isActive, readRun } from "../../server/src/runs/store";
import { quantile } from "../quantile";
import { Client } from "./client";
import { countingWorker } from "./countingWorker";
import { accept, open, scroll, settle, type, type Opened } from "./gestures";

const OPENINGS = 5;

const program = new Command("npm run bench:editor --")
  .option("--conll <file>", "a large column file, such as CoNLL-2003's eng.train")
  .option("--brat <folder>", "a large BRAT corpus, such as NEREL's train")
  .option("--model <dir>", "a run's folder, to time its suggestions")
  .option("--model-text <file>", "a long column file of the kind that the model was trained on (default: --conll)")
  .option("--training <file>", "train on this corpus meanwhile, as the editor would")
  .option("--preset <name>", "what to train", "builtin");
const options = program
  .parse()
  .opts<Partial<Record<"conll" | "brat" | "model" | "modelText" | "training", string>> & { preset: PresetName }>();
const modelText = options.modelText ?? options.conll;
if (!options.brat && !modelText) program.help({ error: true });

const scratch = mkdtempSync(join(tmpdir(), "nestling-bench-"));
const report = (what: string, figure: string): void => console.log(`${what.padEnd(42)}${figure}`);

function spread(times: readonly number[]): string {
  return `median ${quantile(times, 0.5).toFixed(0)} ms, 95% ${quantile(times, 0.95).toFixed(0)} ms, of ${times.length}`;
}

function project(name: string, files: Record<string, string>): string {
  mkdirSync(join(scratch, name));
  for (const [file, text] of Object.entries(files)) writeFileSync(join(scratch, name, file), text);
  return join(scratch, name);
}

/** Each time in a new server, since a user's first file meets code that is not compiled yet. */
async function opening(title: string, folder: string, name: string): Promise<void> {
  const times: number[] = [];
  while (times.length < OPENINGS) {
    const client = await new Client(folder).start();
    times.push(await open(client, client.load(name)));
    await client.stop();
  }
  report(`${title}: open`, spread(times));
}

async function opened(client: Client, textName: string, labelsName = textName): Promise<Opened> {
  const text = client.load(textName);
  await open(await client.start(), text);
  const labels = labelsName === textName ? text : client.load(labelsName);
  if (labels !== text) await open(client, labels);
  await settle(client);
  return { client, text, labels };
}

/** Accepts come first, so that keystrokes meet a decisions file, as they do in real work. */
async function editing(title: string, session: Opened, rounds: number): Promise<void> {
  const { client } = session;
  report(`${title}: accept`, spread(await accept(session, 20)));
  const times: number[] = [];
  const memory = [client.megabytes];
  for (let round = 0; round < rounds; round++) {
    times.push(...(await type(session, 200)));
    memory.push(client.megabytes);
  }
  report(`${title}: keystroke`, spread(times));
  report(`${title}: memory, every 200 edits`, `${memory.map((size) => size.toFixed(0)).join(", ")} MB`);
  await client.stop();
}

async function columns(title: string, source: string, copies: number, rounds: number): Promise<void> {
  const text = `${readFileSync(source, "utf8")}\n`.repeat(copies);
  const folder = project(`x${copies}`, { train: text });
  await opening(title, folder, "train");
  await editing(title, await opened(new Client(folder), "train"), rounds);
}

/** In the document with the most annotations. */
async function brat(source: string): Promise<void> {
  const folder = project("brat", {});
  for (const name of readdirSync(source)) writeFileSync(join(folder, name), readFileSync(join(source, name)));
  const sizeOf = (name: string): number => statSync(join(folder, name)).size;
  const [largest] = readdirSync(folder)
    .filter((name) => name.endsWith(".ann"))
    .sort((a, b) => sizeOf(b) - sizeOf(a));
  const textName = largest!.replace(/ann$/, "txt");
  await opening("BRAT", folder, textName);
  await editing("BRAT", await opened(new Client(folder), textName, largest), 5);
}

async function withModel(model: string, source: string): Promise<void> {
  const folder = project("model", { "nestling.json": JSON.stringify({ model: resolve(model) }) });
  cpSync(source, join(folder, "train"));
  await opening("Model", folder, "train");
  const worker = countingWorker(scratch);
  const client = new Client(folder, worker.env);
  const [session] = await Promise.all([opened(client, "train"), once(client.events, "ready")]);
  const { text } = session;
  const times: number[] = [];
  for (let stop = 1; stop < 20 && times.length < 6; stop++) {
    const time = await scroll(client, text, Math.floor((text.lineCount * stop) / 20));
    if (time !== undefined) times.push(time);
  }
  report(
    "Model: scroll to its suggestions",
    times.length > 0 ? spread(times) : "no screen changed: give a longer text",
  );
  report("Model: calls so far", String(worker.calls()));

  const callsDuring = async (action: () => Promise<unknown>): Promise<string> => {
    let before;
    do [before] = [worker.calls(), await sleep(2000)];
    while (worker.calls() > before);
    await action();
    await settle(client);
    return String(worker.calls() - before);
  };
  client.scrollTo(text, 0);
  report("Model: calls on reopening", await callsDuring(() => (client.close(text), open(client, text))));
  report("Model: calls on accepting", await callsDuring(() => accept(session, 5)));
  await client.stop();
}

/** Resolves with the run's folder once it takes steps. It has more epochs than the measurements need. */
async function startTraining(corpus: string): Promise<string> {
  const request = { train: [corpus], preset: options.preset, epochs: 100, device: "cpu" } as const;
  const { directory } = createRun(join(scratch, "run"), request);
  enqueueRuns([directory]);
  let isStepping = false;
  await followRun(directory, ({ kind }) => (isStepping ||= kind === "progress"), {
    goesOn: (state) => isActive(state) && !isStepping,
  });
  return directory;
}

async function main(): Promise<void> {
  const run = options.training && (await startTraining(options.training));
  try {
    if (options.conll) await columns("Columns", options.conll, 1, 5);
    if (options.conll) await columns("Columns × 10", options.conll, 10, 1);
    if (options.brat) await brat(options.brat);
    if (options.model && modelText) await withModel(options.model, modelText);
    if (run && !isActive(readRun(run).state)) report("Training", "ENDED BEFORE THE MEASUREMENTS DID");
  } finally {
    if (run) {
      cancelRun(run);
      await followRun(run, () => {});
    }
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}

void main();
