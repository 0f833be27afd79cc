import type { Command } from "commander";
import { sum } from "../base/collections";
import type { FormatName } from "../formats/annotatedFile";
import { counted } from "../formats/wording";
import type { Pair } from "../protocol/agreement";
import { agreementIn, agreementOfCopies } from "../review/agreement";
import type { AgreementScores, PairwiseF1 } from "../scoring/agreement";
import { alignColumns, percent } from "./columns";
import { formatOption, readInput } from "./input";

interface Options {
  readonly with?: string[];
  readonly json?: boolean;
  readonly format?: FormatName;
}

const EXAMPLES = `
Examples:
  nestling agree corpus
  nestling agree mine.conll --with theirs.conll`;

const NOTHING_SHARED =
  'No two people have read the same mention yet. List "annotators" in nestling.json, answer the blind cards, and merge.';

export function addAgreeCommand(program: Command): void {
  program
    .command("agree")
    .description("measure how far annotators agree on what they have both read")
    .argument("<path...>", "annotated files or folders")
    .option("--with <path...>", "compare the labels with another copy of the text, in any format")
    .option("--json", "print JSON")
    .addOption(formatOption())
    .addHelpText("after", EXAMPLES)
    .action((paths: string[], options: Options) =>
      options.with ? ofCopies(paths, options.with, options) : ofAuthors(paths, options),
    );
}

function ofAuthors(paths: string[], { json, format }: Options): void {
  const agreement = agreementIn(readInput(paths, { format }).files.map(({ labels }) => labels));
  if (json) return console.log(JSON.stringify(agreement, null, 2));
  const title = ({ authors, cards, blind, spans }: Pair): string =>
    `${authors.join(" and ")} have both read ${counted(cards, "card")} (${blind} blind) and ${counted(spans, "single span")}.`;
  const tables = agreement.pairs.map((pair) => `${title(pair)}\n${table(pair)}`);
  const open = `Open disputes: ${agreement.disputes}.`;
  console.log([...(tables.length > 0 ? tables : [NOTHING_SHARED]), open].join("\n\n"));
}

function ofCopies(paths: string[], others: string[], { json, format }: Options): void {
  const side = (given: string[]): Parameters<typeof agreementOfCopies>[0] => ({
    name: given.join(", "),
    documents: readInput(given, { format }).documents,
  });
  const pair = agreementOfCopies(side(paths), side(others));
  const disputes = sum(Object.values(pair.all.disagreements));
  if (json) return console.log(JSON.stringify({ pairs: [pair], disputes }, null, 2));
  const inner = pair.over === "inner" ? [`Inner entities\n${table(pair)}`] : [];
  console.log([...inner, `All entities\n${table(pair.all)}`].join("\n\n"));
}

function table(scores: AgreementScores): string {
  if (sum(scores.marked) === 0) return "Neither has marked an entity there, so there is no F1.";
  const row = (name: string, { f1, interval, both, marked }: PairwiseF1): (string | number)[] => [
    name,
    percent(f1),
    `${percent(interval.low)} to ${percent(interval.high)}`,
    both,
    ...marked,
  ];
  const rows = [row("all types", scores), ...Object.entries(scores.types).map(([type, each]) => row(type, each))];
  const kinds = Object.entries(scores.disagreements).map(([kind, count]) => `${count} of ${kind}`);
  return [
    alignColumns([["", "F1", "95% interval", "both", "first", "second"], ...rows]),
    `Krippendorff's α over candidate spans: ${scores.alpha?.toFixed(3) ?? "undefined"}`,
    `Disagreements: ${kinds.join(", ")}`,
  ].join("\n");
}
