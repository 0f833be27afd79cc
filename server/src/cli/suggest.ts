import type { Command } from "commander";
import { groupBy } from "../base/collections";
import { UserError } from "../base/errors";
import { reportProgress } from "../base/progress";
import { flatten, sentencesOf } from "../corpus/document";
import { compareEntities } from "../corpus/span";
import { undecided } from "../decisions/settle";
import type { FormatName } from "../formats/annotatedFile";
import { jsonlLine } from "../formats/jsonl/write";
import { counted } from "../formats/wording";
import type { Project } from "../project/project";
import { DEFAULT_THRESHOLD } from "../ranking/ranker";
import { workspaceFor } from "../review/start";
import { isTraining, Suggester } from "../review/suggester";
import { formatOption, readInput } from "./input";
import { modelAfterReading, type ModelOptions } from "./model";
import { deviceOption, probability, threadsOption } from "./runOptions";

interface Options extends ModelOptions {
  readonly lexicon?: string[];
  readonly threshold: number;
  readonly flat?: boolean;
  readonly missed?: boolean;
  readonly format?: FormatName;
}

export function addSuggestCommand(program: Command): void {
  program
    .command("suggest")
    .description("print as JSONL the given entities, and with a score those that seem to lie inside them")
    .argument("<path...>", "annotated files or folders")
    .option("--model <dir>", "the folder of a run; without it, the corpus's own labels are the only evidence")
    .option("--lexicon <path...>", "more annotated files whose labels count as evidence")
    .option("--threshold <score>", "the lowest score to print, from 0 to 1", probability, DEFAULT_THRESHOLD)
    .option("--flat", "hide the inner labels and the decisions first, to score the suggestions against them")
    .option("--missed", "also suggest outermost entities that the model finds where nothing is labelled")
    .addOption(deviceOption())
    .addOption(threadsOption())
    .addOption(formatOption())
    .addHelpText("after", "\nExample:\n  nestling suggest train.conll --model runs/first > suggested.jsonl")
    .action(suggest);
}

async function suggest(paths: string[], options: Options): Promise<void> {
  const { threshold, flat, missed, format } = options;
  if (missed && !options.model) throw new UserError("Only a model can find missed entities.", "Add --model.");
  // As in the review, or each subfolder would have a lexicon and splits of its own until the first decision.
  const workspace = workspaceFor(paths);
  const { files, documents } = readInput(paths, { format, plainText: missed, acceptScored: true }, workspace);
  if (!missed && sentencesOf(documents).every(({ entities }) => entities.length === 0)) {
    throw new UserError(
      `${paths.join(", ")} has no entities to look inside.`,
      "Label some, or add --model and --missed.",
    );
  }
  const more = options.lexicon ? sentencesOf(readInput(options.lexicon).documents) : [];
  const suggesters = new Map<Project, Suggester>();
  for (const [project, own] of groupBy(files, ({ project }) => project)) {
    const corpus = workspace.corpusAround(own.map(({ labels }) => labels.file));
    await corpus.loaded;
    corpus.update();
    const { sentences } = corpus;
    const named = new Set(own.map(({ textPath }) => textPath));
    const model = await modelAfterReading(
      sentences.filter(({ path, labels }) => named.has(path) || labels.history.length > 0),
      options,
    );
    reportProgress("counting the labels");
    // Given nothing but dev or test files, their own outer labels are all the evidence there is.
    const evidence = sentences.some(isTraining) ? more : [...more, ...sentences];
    suggesters.set(project, await new Suggester(corpus, { model, evidence, learns: !flat }).ready());
  }

  const count = sentencesOf(documents).length;
  let [done, total] = [0, 0];
  for (const { documents, labels, project } of files) {
    const kind = missed ? (labels.isAnnotated ? "annotated" : "bare") : undefined;
    for (const [documentIndex, document] of documents.entries()) {
      const lines = labels.file.documents[documentIndex]!.sentences.map((sentence, sentenceIndex) => {
        if (done++ % 100 === 0) reportProgress("ranking", done / count);
        const decided = labels.at({ documentIndex, sentenceIndex });
        const given = flat ? undecided(flatten(decided)) : decided;
        const suggestions = suggesters.get(project)!.suggest(given, { threshold, missed: kind });
        total += suggestions.length;
        return `${jsonlLine(document, sentence, [...given.entities, ...suggestions].sort(compareEntities))}\n`;
      });
      process.stdout.write(lines.join(""));
    }
  }
  console.error(`${counted(total, "suggestion")} in ${counted(count, "sentence")}.`);
}
