import { Option, type Command } from "commander";
import type { FormatName } from "../formats/annotatedFile";
import { jsonlLine } from "../formats/jsonl/write";
import type { DeviceChoice } from "../protocol/devices";
import { applyRules, paperRules } from "../corpus/rules";
import { decoderOf } from "../runs/ranking";
import { predictEach } from "../prediction/predictAll";
import { startPredictor } from "../prediction/predictorProcess";
import { formatOption, readInput } from "./input";
import { deviceOption, threadsOption } from "./runOptions";

interface Options {
  readonly model: string;
  readonly decode: "default" | "paper";
  readonly rules?: "paper" | "config";
  readonly device?: DeviceChoice;
  readonly threads?: number;
  readonly float32?: boolean;
  readonly format?: FormatName;
}

export function addPredictCommand(program: Command): void {
  program
    .command("predict")
    .description("print as JSONL the entities that a model finds in the bare text")
    .argument("<path...>", "annotated files or folders, whose labels are ignored, or plain text files")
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
    .addHelpText("after", "\nExample:\n  nestling predict test.conll --model runs/first > predicted.jsonl")
    .action(predict);
}

async function predict(paths: string[], options: Options): Promise<void> {
  const { model, device = "auto", threads, float32, format } = options;
  const { files } = readInput(paths, { format, plainText: true, acceptScored: true });
  const sentences = files.flatMap(({ documents, project }) => {
    const rules = options.rules === "config" ? project.config.rules : options.rules === "paper" ? paperRules : [];
    return documents.flatMap((document) =>
      document.sentences.map((sentence) => ({ document, sentence, tokens: sentence.tokens, rules })),
    );
  });

  const predictor = await startPredictor({ modelDirectory: model, device, threads, float32, tell: console.error });
  try {
    const decode = decoderOf(model, options.decode);
    for await (const [{ document, sentence, tokens, rules }, candidates] of predictEach(predictor, sentences)) {
      console.log(jsonlLine(document, sentence, applyRules(decode(tokens, candidates), rules)));
    }
  } finally {
    predictor.dispose();
  }
}
