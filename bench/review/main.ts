import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command, Option } from "commander";
import { mean, quantile } from "simple-statistics";
import { countEach } from "../../server/src/base/collections";
import { UserError } from "../../server/src/base/errors";
import { flatten, type LabelledSentence } from "../../server/src/corpus/document";
import type { Entity } from "../../server/src/corpus/span";
import type { Example, ReviewStatus } from "../../server/src/protocol/questions";
import { scoreNested } from "../../server/src/scoring/nested";
import { readGold } from "../goldCorpus";
import { runProgram } from "../program";
import { CLI, review, type Turn } from "./reviewer";

interface Options {
  readonly actions: number[];
  readonly sentences?: number;
  readonly copies: number;
  readonly as: "jsonl" | "conll" | "decisions";
  readonly until?: number;
  readonly wrong: number;
  readonly model?: string;
  readonly simulations: number;
  readonly blind: number;
  readonly project?: string;
}

/** Past the last of `--actions`, `--until` looks again after so many more. */
const STRIDE = 500;

runProgram(
  new Command("npm run bench:review --")
    .description(
      "Flattens a nested corpus, reviews it through `nestling review --jsonl`, and prints its finished F1 as JSON.",
    )
    .argument("<corpus...>", "files or folders with nested labels")
    .option("--actions <list>", "when to score", (list) => list.split(",").map(Number), [0, 100, 300, 1000])
    .option("--until <f1>", "go on until this finished F1, from 0 to 100", Number)
    .option("--sentences <count>", "use only the corpus's first sentences", Number)
    .option("--copies <count>", "review so many copies of it as one corpus, to measure speed", Number, 1)
    .addOption(
      new Option("--as <how>", "the flat corpus's format; decisions is CoNLL that is never written to")
        .choices(["jsonl", "conll", "decisions"])
        .default("conll"),
    )
    .option("--wrong <share>", "how often the reviewer errs", Number, 0)
    .option("--model <dir>", "a run that was trained on flat labels")
    .option(
      "--simulations <count>",
      "at the end, estimate the F1 so many times, each from other blind cards",
      Number,
      0,
    )
    .option("--blind <count>", "the blind cards of one simulation", Number, 200)
    .option("--project <dir>", "keep the reviewed corpus here")
    .action(run),
);

async function run(corpus: string[], options: Options): Promise<void> {
  const { project, until, copies } = options;
  if (project && existsSync(project)) throw new UserError(`${project} exists already.`, "Name a new folder.");
  const documents = await readGold(corpus, undefined, options.sentences);
  const gold = Array.from({ length: copies }, () => documents.flat()).flat();
  const scratch = mkdtempSync(join(tmpdir(), "nestling-bench-"));
  const folder = project ?? join(scratch, "corpus");
  writeFlat(documents, folder, options);
  const model = options.model ? ["--model", options.model, "--device", "cpu"] : [];
  const suggested = (at: string): (LabelledSentence & { doc_id: string })[] =>
    nestling(["suggest", at, ...model])
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line) as never);
  const f1Of = (predicted: readonly LabelledSentence[]): number =>
    100 *
    scoreNested(gold.map(({ entities }, index) => ({ gold: entities, predicted: predicted[index]!.entities }))).within
      .f1;

  const start = suggested(folder);
  const keyOf = ({ doc_id, tokens }: Pick<Example, "doc_id" | "tokens">): string => JSON.stringify([doc_id, tokens]);
  const hidden = new Map(start.map((sentence, index) => [keyOf(sentence), gold[index]!.entities]));
  const goldOf = (example: Example): readonly Entity[] => hidden.get(keyOf(example))!;
  const f1: Record<number, number> = { 0: rounded(f1Of(start)) };
  const marks = options.actions.filter((count) => count > 0);
  const turns: Turn[] = [];
  let actions = 0;
  for await (const turn of marks.length > 0 ? review([folder, ...model], goldOf, options.wrong) : []) {
    turns.push(turn);
    if ((actions += turn.actions) < marks[0]!) continue;
    const mark = marks.shift()!;
    f1[mark] = rounded(f1Of(suggested(folder)));
    if (marks.length === 0 && until !== undefined && f1[mark] < until) marks.push(mark + STRIDE);
    if (marks.length === 0) break;
  }
  if (marks.length > 0) f1[actions] = rounded(f1Of(suggested(folder)));

  const estimates: { width: number; holds: boolean; bias: number }[] = [];
  for (let seed = 1; seed <= options.simulations; seed++) {
    const copy = join(scratch, "simulation");
    rmSync(copy, { recursive: true, force: true });
    cpSync(folder, copy, { recursive: true });
    let answered = 0;
    for await (const turn of review([copy, "--blind", "--seed", String(seed), ...model], goldOf))
      if ((answered += +!!turn) >= options.blind) break;
    const { value, low, high } = (
      JSON.parse(nestling(["review", copy, "--status", "--json", ...model])) as ReviewStatus
    ).estimate!.f1;
    const truth = f1Of(suggested(copy)) / 100;
    estimates.push({ width: 100 * (high - low), holds: low <= truth && truth <= high, bias: 100 * (value - truth) });
  }
  rmSync(scratch, { recursive: true });

  const [first, ...waits] = turns.map(({ waitedMs }) => Math.round(waitedMs));
  const speed =
    waits.length > 0 ? { firstMs: first, medianMs: quantile(waits, 0.5), p95Ms: quantile(waits, 0.95) } : undefined;
  const blind = estimates.length > 0 && {
    meanWidth: rounded(mean(estimates.map(({ width }) => width))),
    meanBias: rounded(mean(estimates.map(({ bias }) => bias))),
    holds: `${estimates.filter(({ holds }) => holds).length} of ${estimates.length}`,
  };
  console.log(
    JSON.stringify({ f1, questions: Object.fromEntries(countEach(turns.map(({ kind }) => kind))), speed, ...blind }),
  );
}

function writeFlat(documents: readonly (readonly LabelledSentence[])[], folder: string, { as, copies }: Options): void {
  const lines = documents.flatMap((sentences, index) =>
    sentences.map((each) => `${JSON.stringify({ doc_id: `${index}`, ...flatten(each) })}\n`),
  );
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "flat.jsonl"), lines.join(""));
  const text = nestling(["convert", join(folder, "flat.jsonl"), "--to", as === "jsonl" ? as : "conll"]);
  rmSync(join(folder, "flat.jsonl"));
  for (let copy = 1; copy <= copies; copy++)
    writeFileSync(join(folder, `train-${copy}.${as === "jsonl" ? as : "conll"}`), text);
  if (as === "decisions") writeFileSync(join(folder, "nestling.json"), JSON.stringify({ nesting: "decisions" }));
}

function nestling(args: readonly string[]): string {
  return execFileSync(process.execPath, [CLI, ...args], { encoding: "utf8", maxBuffer: 2 ** 30, stdio: "pipe" });
}

function rounded(value: number): number {
  return Math.round(10 * value) / 10;
}
