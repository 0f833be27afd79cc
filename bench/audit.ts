/** Simulates audits on runs whose scored split has inner labels, to see whether the 95% intervals can be believed. */
import { Command } from "commander";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { shareOf } from "../server/src/base/collections";
import { alignColumns } from "../server/src/cli/columns";
import { isStrictlyInside } from "../server/src/corpus/span";
import type { RunSummary } from "../server/src/protocol/runs";
import { auditable, draw } from "../server/src/report/auditDraw";
import { countsInside, estimateWithin } from "../server/src/report/auditEstimate";
import { mean } from "../server/src/report/statistics";
import type { AuditItem } from "../server/src/review/audit";
import { defaultDecoder } from "../server/src/runs/decoder";
import { listRuns, readScored } from "../server/src/runs/store";
import { scoreNested } from "../server/src/scoring/nested";
import { quantile } from "./quantile";

const SIZES = [100, 300];
const DRAWS = 2000;

new Command("npm run bench:audit --")
  .argument("<dir...>", "runs, or folders of them")
  .action((folders: string[]) => {
    const runs = folders
      .flatMap((folder) => listRuns(folder))
      .filter(({ metrics }) => metrics?.scores.default.within.gold);
    const header = ["run", "true F1", "entities", "coverage", "mean width", "central 95%", "ratio"];
    console.log(alignColumns([header, ...runs.flatMap(simulate)]));
  })
  .parse();

/** The auditor answers from the labels. Drawing and estimating are the product's. */
function simulate({ name, directory }: RunSummary): string[][] {
  const decode = defaultDecoder(directory);
  const sentences = readScored(directory).map((each) => ({ ...each, predicted: decode(each.tokens, each.candidates) }));
  const truth = scoreNested(sentences).within.f1;
  const counts = new Map(
    sentences.flatMap(({ path, tokens, gold, predicted }) =>
      auditable([{ path, tokens, entities: gold }]).map((item) => {
        const [labelled, found] = [gold, predicted].map((all) =>
          all.filter((each) => isStrictlyInside(each, item.outer)),
        );
        return [item, countsInside(labelled!, [found!])] as const;
      }),
    ),
  );

  const pool: AuditItem[] = [...counts.keys()];
  const random = xoroshiro128plus(1);
  const points = (share: number): string => (100 * share).toFixed(1);
  return SIZES.map((size) => {
    const audit = (): AuditItem[] => draw(pool, [], size, random);
    const f1s = Array.from({ length: DRAWS }, () => estimateWithin(audit().map((item) => counts.get(item)!)).f1);
    const intervals = f1s.map(({ interval }) => interval!);
    const estimates = f1s.map(({ value }) => value);
    const central = quantile(estimates, 0.975) - quantile(estimates, 0.025);
    const width = mean(intervals.map(([low, high]) => high - low));
    const coverage = shareOf(intervals, ([low, high]) => low <= truth && truth <= high);
    return [
      name,
      points(truth),
      String(size),
      `${points(coverage)}%`,
      points(width),
      points(central),
      (width / central).toFixed(2),
    ];
  });
}
