/** Nestling beside PyTorch and spaCy, on the same sentences and threads. docs/performance.md has the method. */
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { Command, Option } from "commander";
import { wholeNumber } from "../../server/src/cli/runOptions";
import { defaultThreads } from "../../server/src/runs/devices";
import { readSentences } from "../goldCorpus";
import { runProgram } from "../program";
import { compareWithSpacy, type Splits } from "./againstSpacy";
import { comparePrediction, compareTraining, saveUntrained } from "./againstTorch";
import type { Job, Setting } from "./job";
import { nestlingSide } from "./nestlingSide";

const ENCODER = "a hub name, a folder, or for random weights a shape such as 12x768, whose width is a multiple of 12";

const program = new Command("npm run bench:peers --")
  .option("--python <program>", "one that has torch, transformers and spacy", "python3")
  .addOption(new Option("--device <name>", "PyTorch takes CUDA for webgpu").choices(["cpu", "webgpu"]).default("cpu"))
  .option("--threads <n>", "for both sides", wholeNumber(1), defaultThreads())
  .option("--rounds <n>", "the median one is printed", wholeNumber(1), 3);

async function print(compare: (setting: Setting) => Promise<string>): Promise<void> {
  const setting = { ...program.opts<Omit<Setting, "scratch">>(), scratch: mkdtempSync(join(tmpdir(), "nestling-")) };
  console.log(`${cpus()[0]?.model}, ${setting.threads} threads, device ${setting.device}`);
  console.log(await compare(setting).finally(() => rmSync(setting.scratch, { recursive: true })));
}

program
  .command("training")
  .argument("<corpus>")
  .requiredOption("--encoder <name>", ENCODER)
  .option("--batch-size <n>", "sentences in a step", wholeNumber(1), 32)
  .option("--steps <n>", "timed steps in a round", wholeNumber(1), 10)
  .action((corpus: string, options: Parameters<typeof compareTraining>[1]) =>
    print(async (setting) => compareTraining(await readSentences(corpus), options, setting)),
  );

program
  .command("prediction")
  .argument("<corpus>")
  .requiredOption("--model <name>", `a run with the biaffine head on a pretrained encoder; or, untrained, ${ENCODER}`)
  .option("--sentences <n>", "from the start of the corpus", wholeNumber(1), 300)
  .action((corpus: string, { model, sentences }: { model: string; sentences: number }) =>
    print(async (setting) => {
      const [all, isRun] = [await readSentences(corpus), existsSync(join(model, "model.json"))];
      if (!isRun) await saveUntrained(model, all, setting.scratch);
      return comparePrediction(all.slice(0, sentences), isRun ? model : setting.scratch, setting);
    }),
  );

program
  .command("spacy")
  .requiredOption("--train <file>")
  .requiredOption("--dev <file>")
  .requiredOption("--test <file>")
  .option("--minutes <n>", "how long spaCy may train", wholeNumber(1), 10)
  .action((options: Splits & { minutes: number }) =>
    print((setting) => compareWithSpacy(options, options.minutes, setting)),
  );

program.command("side <job> <result>", { hidden: true }).action(async (job: string, result: string) => {
  writeFileSync(result, JSON.stringify(await nestlingSide(JSON.parse(readFileSync(job, "utf8")) as Job)));
});

runProgram(program);
