import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import type { Score } from "../../server/src/scoring/counts";

export interface Point {
  readonly decisions: number;
  readonly optOuts: number;
  readonly accepted: Score;
  /** The learnt ranking's within score on a held-out split. */
  readonly test?: Score;
}

const [WIDTH, HEIGHT] = [310, 230];

const measures: [title: string, of: (point: Point) => number | undefined][] = [
  ["Recall of what was accepted (%)", ({ accepted }) => accepted.recall],
  ["Precision of what was accepted (%)", ({ accepted }) => (accepted.predicted > 0 ? accepted.precision : undefined)],
  ["Within F1 on the test split (%)", ({ test }) => test?.f1],
];

/** One chart for each measure, side by side, as an SVG file. */
export function plotCurves(curves: Record<"queue" | "fileOrder", readonly Point[]>): string {
  const { document } = parseHTML("<html></html>") as unknown as { document: object };
  const series = [
    { name: "queue", points: curves.queue, stroke: "#0072b2", strokeDasharray: undefined },
    { name: "file order", points: curves.fileOrder, stroke: "#c65200", strokeDasharray: "4 3" },
  ];
  const charts = measures
    .filter(([, of]) => curves.queue.some((point) => of(point) !== undefined))
    .map(([label, of], index) => {
      const marks = series.flatMap(({ name, points, ...style }, rank) => {
        const last = points.slice(-1);
        const isAbove = (of(points.at(-1)!) ?? 0) + rank * 1e-9 > (of(series[1 - rank]!.points.at(-1)!) ?? 0);
        return [
          Plot.line(points, { x: "decisions", y: of, strokeWidth: 2, ...style }),
          Plot.text(last, {
            x: "decisions",
            y: of,
            text: () => name,
            fill: style.stroke,
            textAnchor: "start",
            dx: 5,
            dy: isAbove ? -4 : 4,
          }),
        ];
      });
      const x = { label: "Decisions", labelArrow: false, ticks: 4 };
      const y = { label, labelArrow: false, percent: true, grid: true, nice: true, zero: index === 0 };
      const chart = Plot.plot({
        document,
        width: WIDTH,
        height: HEIGHT,
        marginTop: 30,
        marginRight: 56,
        marginBottom: 36,
        x,
        y,
        marks,
      }) as { outerHTML: string };
      return `<g transform="translate(${index * WIDTH})">${chart.outerHTML}</g>`;
    });
  const size = `width="${charts.length * WIDTH}" height="${HEIGHT}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} color="#222"><rect ${size} fill="#fff"/>${charts.join("")}</svg>\n`;
}
