/** Draws the docs' chart of a sweep with the panel's own code, and rewrites the table that goes under it. */
import { readFileSync, writeFileSync } from "node:fs";
import { plot, text } from "@observablehq/plot";
import { Command } from "commander";
import { parseHTML } from "linkedom";
import { decodingNames, type DecodingName, type Sweep } from "../server/src/protocol/report";
import { Reporter } from "../server/src/report/reporter";
import { performHere } from "../server/src/report/tasks";
import { listRuns } from "../server/src/runs/store";
import { predictAll } from "../server/src/prediction/predictAll";
import { gammaCurve } from "../webview/src/report/curves";
import { tableFormats, type Cell } from "../webview/src/report/tableText";
import { runProgram } from "./program";

const CHART = "docs/images/gamma.svg";
const MANUAL = "docs/runs.md";
const TABLE = /(?<=<!-- bench:chart writes this table -->\n)(\|.*\n)*/;
const WIDTH = 420;
const HEIGHT = 300;
const TITLES: Record<DecodingName, string> = { default: "Nestling's", paper: "The paper's" };
const COLOURS: Record<string, string> = {
  "series-0": "#0072b2",
  "series-1": "#c65200",
  "series-2": "#00845f",
  paper: "#fff",
};

runProgram(new Command("npm run bench:chart --").argument("<dir>", "the folder of a sweep").action(chartSweep));

async function chartSweep(folder: string): Promise<void> {
  const runs = listRuns(folder).filter(({ metrics }) => metrics);
  const reporter = new Reporter({
    perform: performHere,
    predict: (modelDirectory, sentences) => predictAll(sentences, { modelDirectory, device: "cpu" }),
  });
  const panels: string[] = [];
  const rows: Cell[][] = [];
  for (const decoding of decodingNames) {
    const [study] = (await reporter.report(runs, decoding)).studies;
    if (!study?.sweeps[0]) throw new Error(`${folder} holds no sweep with within scores.`);
    panels.push(
      `<g transform="translate(${10 + panels.length * WIDTH} 28)">${draw(study.sweeps[0], TITLES[decoding])}</g>`,
    );
    for (const { gamma, runs, scores } of study.configurations) {
      const { within, out, overall } = scores;
      rows.push([
        TITLES[decoding],
        String(gamma),
        runs.length,
        within?.precision,
        within?.recall,
        within?.f1,
        out.f1,
        overall?.f1,
      ]);
    }
  }
  const size = `width="${2 * WIDTH + 20}" height="${HEIGHT + 38}"`;
  writeFileSync(
    CHART,
    `<svg xmlns="http://www.w3.org/2000/svg" ${size} color="#24292f"><rect ${size} fill="#fff"/>${panels.join("")}</svg>\n`,
  );
  const columns = ["Decoding", "γ", "Seeds", "Within P", "Within R", "Within F1", "Out F1", "Overall F1"];
  const table = tableFormats.Markdown({ columns, rows });
  writeFileSync(
    MANUAL,
    readFileSync(MANUAL, "utf8").replace(TABLE, () => table),
  );
  console.log(table);
}

function draw(sweep: Sweep, title: string): string {
  const { document } = parseHTML("<html></html>") as unknown as { document: object };
  const curve = gammaCurve(sweep, WIDTH);
  const heading = text([`Within scores, ${title.replace("The", "the")} decoding`], {
    frameAnchor: "top-left",
    dy: -48,
    fontSize: 13,
    fontWeight: 600,
  });
  const options = { ...curve, marks: [...curve.marks!, heading], width: WIDTH, height: HEIGHT, document };
  const svg = plot(options) as { outerHTML: string };
  return svg.outerHTML
    .replace(/<style>.*?<\/style>/s, "")
    .replace("<svg ", '<svg overflow="visible" ')
    .replace(/var\(--([\w-]+)\)/g, (_, name: string) => COLOURS[name]!);
}
