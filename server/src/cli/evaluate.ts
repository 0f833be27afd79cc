import { Option, type Command } from "commander";
import { UserError } from "../base/errors";
import { flatten, sentencesOf, type Document, type Sentence } from "../corpus/document";
import { nested } from "../corpus/nesting";
import { schemeNames, type SchemeName } from "../corpus/schemes";
import { sameEntity, type Entity } from "../corpus/span";
import type { FormatName } from "../formats/annotatedFile";
import { isColumnFile } from "../formats/conll/read";
import { readStrictly } from "../formats/conll/strict";
import { withEntities } from "../project/labels";
import type { LabelledFile } from "../project/read";
import { readLabels } from "../project/read";
import { align, type Side } from "../scoring/alignment";
import { scoreByType, scoreNested, type NestedScores } from "../scoring/nested";
import { alignColumns, percent } from "./columns";
import { formatError, locateErrors } from "./errorList";
import { evaluateBsnlp } from "./evaluateBsnlp";
import { formatOption, readInput } from "./input";
import { nestedTable } from "./nestedTable";

interface Options {
  readonly gold: string[];
  readonly pred: string[];
  readonly metric: "nested" | "bsnlp";
  readonly flat?: boolean;
  readonly strict?: SchemeName;
  readonly errors?: boolean;
  readonly json?: boolean;
  readonly format?: FormatName;
}

export function addEvaluateCommand(program: Command): void {
  program
    .command("evaluate")
    .description("score predictions against gold labels, in total and by type")
    .requiredOption("--gold <path...>", "files or folders with the right labels")
    .option(
      "--pred <path...>",
      "the same text with predicted labels, in any format (default: a further column of --gold)",
    )
    .addOption(
      new Option("--metric <name>", "within, out and overall, or the three of the BSNLP shared task")
        .choices(["nested", "bsnlp"])
        .default("nested"),
    )
    .option("--flat", "score only the outermost entities of each side")
    .addOption(
      new Option("--strict <scheme>", "in column files, discard entities whose tags break this scheme").choices(
        schemeNames,
      ),
    )
    .addOption(new Option("--errors", "list each difference, with its place in the gold files"))
    .option("--json", "print JSON")
    .addOption(formatOption())
    .addHelpText("after", "\nExample:\n  nestling evaluate --gold test.conll --pred predicted.jsonl")
    .action((given: Omit<Options, "pred"> & { pred?: string[] }, command: Command) => {
      if (!given.pred && !hasPredictions(given)) {
        command.error(
          "error: required option '--pred <path...>' not specified, and --gold has no column of predictions",
        );
      }
      if (given.errors && given.metric === "bsnlp")
        command.error("error: --errors lists spans, which --metric bsnlp does not compare");
      const options = { ...given, pred: given.pred ?? given.gold };
      return options.metric === "bsnlp" ? evaluateBsnlp(options) : evaluateNested(options);
    });
}

/** Whether each file has token, gold tag and prediction on a line, as conlleval reads them. */
function hasPredictions({ gold, format }: Omit<Options, "pred">): boolean {
  return readLabels(gold, { format }).files.every(
    (file) => isColumnFile(file) && file.conventions.layout.ignored.some(({ kind }) => kind === "predictions"),
  );
}

function evaluateNested({ gold, pred, flat, strict, errors, json, format }: Options): void {
  let hasColumns = false;
  const read = (paths: string[], acceptScored = false): Side & { files: readonly LabelledFile[] } => {
    const { files } = readInput(paths, { format, acceptScored, side: acceptScored ? "predicted" : "gold" });
    hasColumns ||= files.some((file) => file.format === "conll");
    const documents = files
      .flatMap((file) => (strict ? withoutBroken(file, strict) : file.documents))
      .map(({ id, sentences }) => ({ id, sentences: flat ? sentences.map(flatten) : sentences }));
    return { name: paths.join(", "), documents, files };
  };
  const right = read(gold);
  const comparisons = align(right, read(pred, true));
  const scores = scoreNested(comparisons);
  if (scores.overall.gold === 0) {
    throw new UserError(`${gold.join(", ")} has no entities to score against.`, "Give the labelled files as --gold.");
  }
  const byType = scoreByType(comparisons);
  const mode = strict ? `strict ${strict}` : "lenient";
  const listed = errors ? locateErrors(comparisons, right.files, gold) : undefined;
  if (json)
    return console.log(
      JSON.stringify({ ...scores, byType: Object.fromEntries(byType), mode, errors: listed }, null, 2),
    );

  const reading = strict
    ? `Strict mode: entities whose tags break ${strict} were discarded.`
    : "Lenient mode: an I- tag may begin an entity, as in conlleval. See --strict.";
  const isFlat = comparisons.every(({ gold, predicted }) => nested(gold).length + nested(predicted).length === 0);
  const tables = isFlat ? [flatTable(scores, byType)] : [nestedTable(scores), typeTable(byType)];
  const lines = listed?.length ? [listed.map(formatError).join("\n")] : [];
  console.log([...lines, ...tables, ...(hasColumns ? [reading] : [])].join("\n\n"));
}

/** Plain NER scores. Between flat files, "within" would only count the entities that were cut short. */
function flatTable(scores: NestedScores, byType: readonly (readonly [string, NestedScores])[]): string {
  const rows = [["overall", scores] as const, ...byType].map(([name, { overall }]) => [
    name,
    ...[overall.precision, overall.recall, overall.f1].map(percent),
    ...[overall.correct, overall.predicted, overall.gold],
  ]);
  return alignColumns([["", "precision", "recall", "F1", "correct", "predicted", "gold"], ...rows]);
}

/** The labels, less those whose tags break the scheme. */
function withoutBroken({ documents, labels: { file } }: LabelledFile, scheme: SchemeName): readonly Document[] {
  if (!isColumnFile(file)) return documents;
  const [lenient, strict] = [sentencesOf(file.documents), sentencesOf(readStrictly(file, scheme))];
  let index = -1;
  const isIn = (all: readonly Sentence[], label: Entity): boolean =>
    all[index]!.entities.some((each) => sameEntity(each, label));
  return documents.map((document) => ({
    ...document,
    sentences: document.sentences.map((sentence) => {
      index++;
      return withEntities(
        sentence,
        sentence.entities.filter((label) => isIn(strict, label) || !isIn(lenient, label)),
      );
    }),
  }));
}

function typeTable(byType: readonly (readonly [string, NestedScores])[]): string {
  const rows = byType.map(([type, { within, out, overall }]) => [
    type,
    ...[within, out].map(({ f1, gold }) => (gold === 0 ? "-" : percent(f1))),
    ...[overall.precision, overall.recall, overall.f1].map(percent),
    overall.gold,
  ]);
  return alignColumns([["", "within F1", "out F1", "overall P", "overall R", "overall F1", "gold"], ...rows]);
}
