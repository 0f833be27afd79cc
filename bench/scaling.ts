/** Does ten times the input take at most twelve times the calls and memory, and fifteen times the time? */
import { Session } from "node:inspector";
import { basename, dirname, resolve } from "node:path";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { alignColumns } from "../server/src/cli/columns";
import { statisticsOf } from "../server/src/corpus/statistics";
import { decode } from "../server/src/formats/encoding";
import type { FileSource } from "../server/src/formats/files";
import { limits } from "../server/src/formats/limits";
import { openAnnotated } from "../server/src/formats/open";

const SENTENCES = 2000;
const ROUNDS = 5;
const MOST_GROWTH = 12;
/** Time also sees work inside the engine, such as searches and copies. A larger input misses the caches more often. */
const MOST_GROWTH_OF_TIME = 15;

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

function megabytesInUse(): number {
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
function costOf(contents: Contents, copies: number): Cost {
  const files = sourceOf(contents);
  const before = megabytesInUse();
  const kept: unknown[] = [];
  const time = milliseconds(() => {
    while (kept.length < copies) kept.push(readAndCount(contents, files));
  });
  return { time: time / copies, memory: (megabytesInUse() - before) / kept.length };
}

/** The two sizes take turns, so that a busy spell slows both. The round with the median growth counts. */
function measure(small: Contents, large: Contents): Record<keyof Cost, readonly [number, number]> {
  readAndCount(small, sourceOf(small));
  const rounds = Array.from({ length: ROUNDS }, () => [costOf(small, 10), costOf(large, 1)] as const);
  const median = (key: keyof Cost): readonly [number, number] =>
    rounds.map(([a, b]) => [a[key], b[key]] as const).sort(([a, b], [c, d]) => b / a - d / c)[ROUNDS >> 1]!;
  return { time: median("time"), memory: median("memory") };
}

/** The functions that a reading calls, counted by the engine. Unlike time, this is the same on every run and machine. */
function callsFor(contents: Contents): number {
  const session = new Session();
  session.connect();
  session.post("Profiler.enable");
  session.post("Profiler.startPreciseCoverage", { callCount: true, detailed: false });
  readAndCount(contents, sourceOf(contents));
  let calls = 0;
  session.post("Profiler.takePreciseCoverage", (_, { result }) => {
    for (const { functions } of result) for (const { ranges } of functions) calls += ranges[0]!.count;
  });
  session.post("Profiler.stopPreciseCoverage");
  session.disconnect();
  return calls;
}

function refusal(): string {
  const files = sourceOf({ "a.conll": "a".repeat(50 * limits.lineCharacters) });
  const time = milliseconds(() => openAnnotated(resolve(folder, "a.conll"), files));
  return `Refusing a line of 50 million characters: ${time.toFixed(0)} ms`;
}

const chosen = Object.entries(inputs).filter(([name]) => name.includes(process.argv[2] ?? ""));
// Counting calls switches the optimiser off, so all times are taken first.
const costs = chosen.map(([, generate]) => measure(generate(SENTENCES), generate(10 * SENTENCES)));
const refused = refusal();
const results = chosen.map(([name, generate], index) => {
  const { time, memory } = costs[index]!;
  const calls = callsFor(generate(10 * SENTENCES)) / callsFor(generate(SENTENCES));
  const [timeGrowth, memoryGrowth] = [time[1] / time[0], memory[1] / memory[0]];
  const isLinear = Math.max(calls, memoryGrowth) <= MOST_GROWTH && timeGrowth <= MOST_GROWTH_OF_TIME;
  if (!isLinear) process.exitCode = 1;
  const figures = [calls, ...time, timeGrowth, ...memory, memoryGrowth].map((figure) => figure.toFixed(1));
  return [name, ...figures, isLinear ? "yes" : "NO"];
});
const header = ["2,000 and 20,000 sentences", "calls ×", "ms", "ms", "×", "MB", "MB", "×", "Linear"];
console.log(`${alignColumns([header, ...results])}\n\n${refused}`);
