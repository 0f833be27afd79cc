import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { messageOf, UserError } from "../base/errors";
import { reportProgress } from "../base/progress";
import { writeWhole } from "../base/writing";
import type { RunSummary } from "../protocol/runs";
import { isReport, reportHtml } from "../report/page";
import { Reporter } from "../report/reporter";
import { performHere } from "../report/tasks";
import { listRuns } from "../runs/store";
import { predictAll } from "../prediction/predictAll";

interface Options {
  readonly out?: string;
  readonly json?: boolean;
  readonly force?: boolean;
  readonly projection: boolean;
}

export function addReportCommand(program: Command): void {
  program
    .command("report")
    .description("write the runs panel's report as one self-contained HTML page")
    .argument("<dir...>", "runs, sweeps, or folders of them")
    .option("--out <file.html>", "the page to write")
    .option("--force", "replace a page that is no report")
    .option("--json", "print the report's figures")
    .option("--no-projection", "leave out t-SNE, which takes some seconds the first time")
    .addHelpText("after", "\nExample:\n  nestling report runs/gamma --out gamma.html")
    .action(report);
}

async function report(folders: string[], { out, json, force, projection }: Options, command: Command): Promise<void> {
  if (out === undefined && !json) command.error("error: give --out <file.html>, --json, or both");
  // The page replaces what is there, which must not be a corpus named by mistake.
  if (out !== undefined && !/\.html?$/i.test(out)) command.error("error: the name after --out must end in .html");
  if (out !== undefined && !force && existsSync(out) && !isReport(readFileSync(out, "utf8"))) {
    throw new UserError(`${out} exists and is no report.`, "Choose another --out, or add --force to replace it.");
  }

  const runs = [...new Map(folders.flatMap(runsIn).map((run) => [run.directory, run])).values()];
  const reporter = new Reporter({
    perform(task, request) {
      reportProgress(task === "project" ? "projecting the spans" : "scoring the runs");
      return performHere(task, request);
    },
    predict: (modelDirectory, sentences) => predictAll(sentences, { modelDirectory, device: "cpu" }),
  });
  const page = await reporter.page(runs, { projecting: projection && out !== undefined });
  for (const warning of page.reports[0]!.warnings) console.error(`warning: ${warning}`);
  if (json) console.log(JSON.stringify(page.reports));
  if (out === undefined) return;
  writeWhole(out, reportHtml(page, join(__dirname, "webview")));
  console.error(`Wrote ${out}`);
}

function runsIn(folder: string): RunSummary[] {
  const runs = listRuns(folder, (error) => console.error(`warning: ${messageOf(error)}`));
  if (runs.length > 0) return runs;
  throw new UserError(`${folder} holds no run.`, "Name a folder made by `nestling train` or `nestling sweep`.");
}
