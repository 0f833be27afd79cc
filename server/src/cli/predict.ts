import { Option, type Command } from "commander";
import { sentencesOf } from "../corpus/document";
import { applyRules, paperRules, type Rule } from "../corpus/rules";
import type { AnnotatedFile, FormatName } from "../formats/annotatedFile";
import { jsonlLinesWithText, type Stretch } from "../formats/jsonl/write";
import { SENTENCES_AT_ONCE } from "../prediction/predictAll";
import { startTagger, type Tagger } from "../prediction/tagger";
import { withEntities } from "../project/labels";
import type { Project } from "../project/project";
import type { DeviceChoice } from "../protocol/devices";
import { formatOption, readInput } from "./input";
import { deviceOption, threadsOption } from "./runOptions";
import { openTextStream, stretchesOf, type TextStream } from "./textStream";

interface Options {
  readonly model: string;
  readonly decode: "default" | "paper";
  readonly rules?: "paper" | "config";
  readonly device?: DeviceChoice;
  readonly threads?: number;
  readonly float32?: boolean;
  readonly format?: FormatName;
}

const EXAMPLES = `
Examples:
  nestling predict test.conll --model runs/first > predicted.jsonl
  echo "She joined the Bank of Norway." | nestling predict - --model runs/first`;

export function addPredictCommand(program: Command): void {
  program
    .command("predict")
    .description("print as JSONL the entities that a model finds in the bare text")
    .argument(
      "<path...>",
      'texts, JSON lines or CSV with "text", annotated files whose labels are ignored, folders, or - for standard input',
    )
    .requiredOption("--model <dir>", "the folder of a run")
    .addOption(
      new Option("--decode <how>", "paper takes each span's likeliest class, with no ranking of inner entities")
        .choices(["default", "paper"])
        .default("default"),
    )
    .addOption(
      new Option("--rules <which>", "then apply the paper's two rules for CoNLL, or those in nestling.json").choices([
        "paper",
        "config",
      ]),
    )
    .option("--float32", "compute as a GPU and the exported model do, and not in 8-bit integers")
    .addOption(deviceOption())
    .addOption(threadsOption())
    .addOption(formatOption())
    .addHelpText("after", EXAMPLES)
    .action(predict);
}

async function predict(paths: string[], options: Options): Promise<void> {
  const { model, device = "auto", threads, float32, format } = options;
  const streams: (TextStream | undefined)[] = [];
  for (const path of paths) streams.push(await openTextStream(path, format));
  const whole = paths.filter((_, index) => !streams[index]);
  const { files, workspace } = readInput(whole, { format, plainText: true, acceptScored: true });
  const jobsFor = (stretches: readonly Stretch[], path: string): Job[] => {
    const rules = rulesFor(options.rules, workspace.projectAt(path));
    return stretches.map((stretch) => ({ stretch, rules }));
  };

  const modelOptions = { modelDirectory: model, device, threads, float32, tell: console.error };
  const tagger = await startTagger(modelOptions, options.decode);
  try {
    const jobs = files.flatMap((file) => jobsFor(documentsToTag(file, tagger), file.textPath));
    for (const batch of inBatches(jobs)) await print(batch, tagger);

    const takenIds = new Map(files.flatMap(({ documents }) => documents.map(({ id }) => [id, 1])));
    for (const stream of streams.filter((each) => each !== undefined)) {
      for await (const stretches of stretchesOf(stream, tagger.splitter, takenIds)) {
        await print(jobsFor(stretches, stream.path), tagger);
      }
    }
  } finally {
    tagger.dispose();
  }
}

function rulesFor(which: Options["rules"], project: Project): readonly Rule[] {
  project.requireReadable();
  return which === "config" ? project.config.rules : which === "paper" ? paperRules : [];
}

interface Job {
  readonly stretch: Stretch;
  readonly rules: readonly Rule[];
}

/** Bare text is cut as the model's training data was. A labelled file keeps its own tokens and sentences. */
function documentsToTag({ format, documents }: AnnotatedFile, { splitter }: Tagger): Stretch[] {
  const isBare =
    format === "text" || (format === "jsonl" && sentencesOf(documents).every(({ entities }) => entities.length === 0));
  return documents.flatMap((document): Stretch[] => {
    const { prose, sentences } = document;
    if (prose !== undefined) return [isBare ? { ...document, sentences: splitter.sentencesOf(prose) } : document];
    // A column file may be one document, and output should start before it is done.
    return sentences.map((sentence) => ({ id: document.id, sentences: [sentence] }));
  });
}

function* inBatches(jobs: readonly Job[]): Generator<Job[]> {
  let [batch, sentences]: [Job[], number] = [[], 0];
  for (const job of jobs) {
    batch.push(job);
    if ((sentences += job.stretch.sentences.length) < SENTENCES_AT_ONCE) continue;
    yield batch;
    [batch, sentences] = [[], 0];
  }
  yield batch;
}

async function print(jobs: readonly Job[], tagger: Tagger): Promise<void> {
  const found = await tagger.tag(sentencesOf(jobs.map(({ stretch }) => stretch)));
  let next = 0;
  for (const { stretch, rules } of jobs) {
    const sentences = stretch.sentences.map((sentence) => withEntities(sentence, applyRules(found[next++]!, rules)));
    for (const line of jsonlLinesWithText({ ...stretch, sentences })) console.log(line);
  }
}
