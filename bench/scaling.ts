/** Does ten times the input take at most fifteen times the memory and the processor time? */
import { basename, dirname, resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { alignColumns } from "../server/src/cli/columns";
import { statisticsOf } from "../server/src/corpus/statistics";
import { decode } from "../server/src/formats/encoding";
import type { FileSource } from "../server/src/formats/files";
import { limits } from "../server/src/formats/limits";
import { openAnnotated } from "../server/src/formats/open";

const SENTENCES = 2000;
const ROUNDS = 3;
/** A square law gives 100. Ten would leave no room for noise, or for the caches that a larger input misses. */
const MOST_GROWTH = 15;

// The collector's own threads spin while they wait for a core, which would count as work.
setFlagsFromString("--no-parallel-scavenge");
setFlagsFromString("--no-concurrent-marking");
setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc") as () => void;

type Contents = Record<string, string>;

const repeat = (count: number, piece: (index: string, at: number) => string): string =>
  Array.from({ length: count }, (_, at) => piece(String(at).padStart(6, "0"), at)).join("");
const sentence = (id: string): string => `The Port of Town${id} opened a new quay for its two small boats. `;
const rows = (id: string): string =>
  `The\tO\nPort\tB-ORG\nof\tI-ORG\nTown${id}\tI-ORG|B-LOC\n${"opened a new quay for its two small boats .".replace(/(\S+) ?/g, "$1\tO\n")}`;

function brat(count: number, between: string, drift: number): Contents {
  const standoff = (id: string, at: number): string => {
    const start = at * (sentence(id) + between).length + drift;
    return `T${2 * at}\tORG ${start + 4} ${start + 22}\tPort of Town${id}\nT${2 * at + 1}\tLOC ${start + 12} ${start + 22}\tTown${id}\n`;
  };
  return { "a.ann": repeat(count, standoff), "a.txt": repeat(count, (id) => sentence(id) + between) };
}

const inputs: Record<string, (count: number) => Contents> = {
  Columns: (count) => ({ "a.conll": repeat(count, (id) => `${rows(id)}\n`) }),
  "Columns, no blank line": (count) => ({ "a.conll": repeat(count, rows) }),
  "Columns, many errors": (count) => ({ "a.conll": repeat(count, (id) => `${rows(id).replace("B-ORG", "b_ORG")}\n`) }),
  BRAT: (count) => brat(count, "\n", 0),
  "BRAT, text on one line": (count) => brat(count, "", 0),
  "BRAT, all offsets wrong": (count) => brat(count, "\n", 3),
  BSNLP: (count) => ({
    "a.out": `1\n${repeat(count, (id) => `Port of Town${id}\tx\tORG\t1\n`)}`,
    "a.txt": `1\nen\n\n\n${repeat(count, sentence)}`,
  }),
  CSV: (count) => ({
    "a.csv": `sentence,word,tag\n${repeat(count, (id) => rows(id).replace(/(.*)\t/g, `${id},"$1",`))}`,
  }),
  "JSON array": (count) => ({
    "a.json": `[${repeat(count, (id, at) => `${at > 0 ? "," : ""}["${sentence(id)}", {"entities": [[4, 22, "ORG"]]}]`)}]`,
  }),
  JSONL: (count) => ({
    "a.jsonl": repeat(count, (id) => {
      const entities = [{ start: 1, end: 4, type: "ORG" }];
      return `${JSON.stringify({ tokens: sentence(id).trim().split(" "), entities })}\n`;
    }),
  }),
};

const folder = resolve("/bench");

function sourceOf(contents: Contents): FileSource {
  const bytes = new Map(Object.entries(contents).map(([name, text]) => [name, Buffer.from(text)]));
  return {
    read: (path) =>
      dirname(path) === folder && bytes.has(basename(path)) ? decode(bytes.get(basename(path))!) : undefined,
    list: () => undefined,
  };
}

/** Processor time, which other processes disturb less than they do the clock. */
function milliseconds(action: () => void): number {
  const before = process.cpuUsage();
  action();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

async function megabytesInUse(): Promise<number> {
  await setImmediate(); // What a WeakRef points to lives until the event loop turns.
  collectGarbage();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return (heapUsed + arrayBuffers) / 2 ** 20;
}

interface Cost {
  readonly time: number;
  readonly memory: number;
}

function readAndCount(contents: Contents, files: FileSource): unknown {
  const file = openAnnotated(resolve(folder, Object.keys(contents)[0]!), files)!;
  return [file, statisticsOf(file.documents)];
}

/** Of one copy. The small input is read ten times and all kept, so that both sizes meet the same heap. */
async function costOf(contents: Contents, copies: number, tiny: Contents): Promise<Cost> {
  const files = sourceOf(contents);
  // Whatever still holds the last input lets go of it now, and not in the middle of the count.
  readAndCount(tiny, sourceOf(tiny));
  const before = await megabytesInUse();
  const kept: unknown[] = [];
  const time = milliseconds(() => {
    while (kept.length < copies) kept.push(readAndCount(contents, files));
  });
  return { time: time / copies, memory: ((await megabytesInUse()) - before) / kept.length };
}

/** The two sizes take turns, so that a busy spell slows both. */
async function measure(generate: (sentences: number) => Contents): Promise<Cost[]> {
  const [tiny, small, large] = [generate(10), generate(SENTENCES), generate(10 * SENTENCES)];
  const rounds: Cost[][] = [];
  while (rounds.length < ROUNDS) rounds.push([await costOf(small, 10, tiny), await costOf(large, 1, tiny)]);
  // Other processes only ever add time. What is left over from the round before only ever hides memory.
  return [0, 1].map((size) => ({
    time: Math.min(...rounds.map((round) => round[size]!.time)),
    memory: Math.max(...rounds.map((round) => round[size]!.memory)),
  }));
}

function refusal(): string {
  const files = sourceOf({ "a.conll": "a".repeat(50 * limits.lineCharacters) });
  const time = milliseconds(() => openAnnotated(resolve(folder, "a.conll"), files));
  return `Refusing a line of 50 million characters: ${time.toFixed(0)} ms`;
}

async function main(): Promise<void> {
  const kinds = ["time", "memory"] as const;
  const rows = [["2,000 and 20,000 sentences", "ms", "ms", "×", "MB", "MB", "×", "Linear"]];
  for (const [name, generate] of Object.entries(inputs).filter(([name]) => name.includes(process.argv[2] ?? ""))) {
    const [small, large] = (await measure(generate)) as [Cost, Cost];
    const isLinear = kinds.every((kind) => large[kind] <= MOST_GROWTH * small[kind]);
    if (!isLinear) process.exitCode = 1;
    const figures = kinds.flatMap((kind) => [small[kind], large[kind], large[kind] / small[kind]]);
    rows.push([name, ...figures.map((figure) => figure.toFixed(1)), isLinear ? "yes" : "NO"]);
  }
  console.log(`${alignColumns(rows)}\n\n${refusal()}`);
}

void main();
