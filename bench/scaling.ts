/** Does ten times the input take at most twelve times the work and memory? */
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
const REPEATS = 3;
const MOST_GROWTH = 12;
/** Time varies with caches and the collector. It only has to catch a square law inside the engine, which calls miss. */
const MOST_GROWTH_OF_TIME = 30;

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

/** The cost of reading and counting. The small input is read ten times and all kept, so both sizes meet the same heap. */
function measure(contents: Contents, copies: number): { time: number; memory: number } {
  const files = sourceOf(contents);
  const path = resolve(folder, Object.keys(contents)[0]!);
  const samples = Array.from({ length: REPEATS }, () => {
    const before = megabytesInUse();
    const kept: unknown[] = [];
    const time = milliseconds(() => {
      while (kept.length < copies) {
        const file = openAnnotated(path, files)!;
        kept.push([file, statisticsOf(file.documents)]);
      }
    });
    return { time: time / copies, memory: (megabytesInUse() - before) / kept.length };
  });
  // Other processes only ever add time. What the collector leaves over can err either way.
  const memories = samples.map(({ memory }) => memory).sort((a, b) => a - b);
  return { time: Math.min(...samples.map(({ time }) => time)), memory: memories[REPEATS >> 1]! };
}

/** The functions that a reading calls, counted by the engine. Unlike time, this is the same on every run and machine. */
function callsFor(contents: Contents): number {
  const session = new Session();
  session.connect();
  session.post("Profiler.enable");
  session.post("Profiler.startPreciseCoverage", { callCount: true, detailed: false });
  statisticsOf(openAnnotated(resolve(folder, Object.keys(contents)[0]!), sourceOf(contents))!.documents);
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
const costs = chosen.map(
  ([, generate]) => [measure(generate(SENTENCES), 10), measure(generate(10 * SENTENCES), 1)] as const,
);
const refused = refusal();
const results = chosen.map(([name, generate], index) => {
  const [small, large] = costs[index]!;
  const calls = callsFor(generate(10 * SENTENCES)) / callsFor(generate(SENTENCES));
  const [time, memory] = [large.time / small.time, large.memory / small.memory];
  if (calls > MOST_GROWTH || memory > MOST_GROWTH || time > MOST_GROWTH_OF_TIME) process.exitCode = 1;
  return [
    name,
    ...[calls, small.time, large.time, time, small.memory, large.memory, memory].map((figure) => figure.toFixed(1)),
  ];
});
console.log(alignColumns([["2,000 and 20,000 sentences", "calls ×", "ms", "ms", "×", "MB", "MB", "×"], ...results]));
console.log(`\n${refused}`);
