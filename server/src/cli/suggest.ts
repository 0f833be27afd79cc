import type { Command } from "commander";
import { UserError } from "../base/errors";
import { findRoot, loadConfig } from "../config/config";
import { flatten, sentencesOf, type Document, type Sentence } from "../corpus/document";
import { compareEntities } from "../corpus/span";
import type { AnnotatedFile, FormatName } from "../formats/annotatedFile";
import { jsonlLine } from "../formats/jsonl/write";
import { counted } from "../formats/wording";
import type { DeviceChoice } from "../protocol/devices";
import { Audit } from "../review/audit";
import { DecisionLog } from "../review/decisions";
import { UNDECIDED } from "../review/fileDecisions";
import { Lexicon } from "../review/lexicon";
import { suggestAll } from "../review/missed";
import { ReviewQueue, type QueueSentence } from "../review/queue";
import { DEFAULT_THRESHOLD, suggestInner } from "../review/ranking";
import { readRunLexicon } from "../runs/results";
import { predictAll } from "../worker/predictAll";
import { formatOption, readInput } from "./input";
import { deviceOption, probability, threadsOption } from "./runOptions";

interface Options {
  readonly model?: string;
  readonly lexicon?: string[];
  readonly threshold: number;
  readonly flat?: boolean;
  readonly missed?: boolean;
  readonly device?: DeviceChoice;
  readonly threads?: number;
  readonly format?: FormatName;
}

type Source = QueueSentence & { readonly document: Document; readonly sentence: Sentence };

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
  const { model, threshold, flat, missed, device = "auto", threads, format } = options;
  if (missed && !model) throw new UserError("Only a model can find missed entities.", "Add --model.");
  const { files } = readInput(paths, { format, plainText: missed });
  const root = findRoot(paths[0]!);
  const rules = root === undefined ? [] : loadConfig(root).rules;
  const [log, audit] = root === undefined || flat ? [] : [new DecisionLog(root), new Audit(root)];
  for (const { path, problems } of log && audit ? [log, audit] : []) {
    for (const { line, message } of problems) console.error(`${path}:${line}:1: warning: ${message}`);
  }

  let sources = files.flatMap((file) => sourcesIn(file, log, flat));
  const sentences = sources.map(({ sentence }) => sentence);
  if (!missed && sentences.every(({ entities }) => entities.length === 0)) {
    throw new UserError(
      `${paths.join(", ")} has no entities to look inside.`,
      "Label some, or add --model and --missed.",
    );
  }
  if (model) {
    const candidates = await predictAll(sentences, { modelDirectory: model, device, threads, tell: console.error });
    sources = sources.map((source, index) => ({ ...source, candidates: candidates[index]! }));
  }
  const lexicon = model ? readRunLexicon(model) : new Lexicon();
  lexicon.add(sentences);
  if (options.lexicon) lexicon.add(sentencesOf(readInput(options.lexicon).documents));
  const queue = new ReviewQueue(lexicon);
  queue.update(sources);

  let total = 0;
  for (const { document, sentence, ...known } of sources) {
    const ranking = { ...known, lexicon, rules, threshold, learner: queue.learner };
    const suggestions = (missed ? suggestAll : suggestInner)(sentence, ranking).filter(
      (suggestion) => !audit?.covers(sentence.tokens, suggestion),
    );
    const entities = [...sentence.entities, ...known.decided.accepted, ...suggestions].sort(compareEntities);
    process.stdout.write(`${jsonlLine(document, sentence, entities)}\n`);
    total += suggestions.length;
  }
  console.error(`${counted(total, "suggestion")} in ${counted(sources.length, "sentence")}.`);
}

function sourcesIn(file: AnnotatedFile, log: DecisionLog | undefined, flat = false): Source[] {
  const placed = log?.forFile(file);
  const unlabelled = placed?.isUnlabelled ?? sentencesOf(file.documents).every(({ entities }) => entities.length === 0);
  return file.documents.flatMap((document, documentIndex) =>
    document.sentences.map((sentence, sentenceIndex) => ({
      document,
      sentence: flat ? flatten(sentence) : sentence,
      decided: placed?.at({ documentIndex, sentenceIndex }) ?? UNDECIDED,
      unlabelled,
    })),
  );
}
