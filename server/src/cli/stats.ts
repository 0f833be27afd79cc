import type { Command } from "commander";
import { countEach } from "../base/collections";
import { profileOf, statisticsOf, type Profile, type Statistics } from "../corpus/statistics";
import type { FormatName } from "../formats/annotatedFile";
import { documentsBySource } from "../formats/sources";
import { counted } from "../formats/wording";
import { alignColumns, percent } from "./columns";
import { acceptScoredOption, asGiven, formatOption, readInput } from "./input";

export function addStatsCommand(program: Command): void {
  program
    .command("stats")
    .description("count documents, sentences, tokens and entities, by type and by source")
    .argument("<path...>", "files or folders")
    .option("--json", "print JSON")
    .addOption(acceptScoredOption())
    .addOption(formatOption())
    .addHelpText("after", "\nExample:\n  nestling stats corpus/train.conll --json")
    .action((paths: string[], options: { json?: boolean; format?: FormatName }) => {
      const { files, documents, problems } = readInput(paths, options);
      const statistics = statisticsOf(documents);
      const profile = profileOf(documentsBySource(files, (path) => asGiven(path, paths)));
      const readAs = [...countEach(files.map((file) => file.assumed))].map(([layout, count]) => ({
        layout,
        files: count,
      }));
      if (options.json) {
        const skipped = problems.filter((problem) => problem.skipped).length;
        console.log(JSON.stringify({ ...statistics, ...profile, skipped, readAs }, null, 2));
        return;
      }
      const layouts = readAs.map(({ layout, files }) => `${counted(files, "file")}: ${layout}`).join("\n");
      console.log([layouts, ...tables(statistics, profile)].join("\n\n"));
    });
}

function tables(statistics: Statistics, { mentions, sources }: Profile): string[] {
  const totals = [
    ["Documents", statistics.documents],
    ["Sentences", statistics.sentences],
    ["  with nesting", `${percent(statistics.shareOfSentencesWithNesting)}%`],
    ["Tokens", statistics.tokens],
    ["Entities", statistics.entities],
    ["  nested", statistics.nested],
    ["  mean length", statistics.meanEntityLength.toFixed(2)],
    ["  maximum length", statistics.maxEntityLength],
    ["Discontinuous", statistics.discontinuous],
  ];
  const byType = mentions.map(({ type, total, distinct, ratio }) => [type, total, distinct, ratio.toFixed(1)]);
  const bySource = sources.map(({ source, documents, tokens, entities }) => [source, documents, tokens, entities]);
  return [
    totals,
    ...(byType.length > 0 ? [[["Type", "Mentions", "Distinct", "Ratio"], ...byType]] : []),
    ...(bySource.length > 1 ? [[["Source", "Documents", "Tokens", "Entities"], ...bySource]] : []),
  ].map(alignColumns);
}
