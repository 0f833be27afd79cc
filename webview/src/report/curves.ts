import * as Plot from "@observablehq/plot";
import {
  measureNames,
  type Figure,
  type Figures,
  type MeasureName,
  type Sweep,
  type ThresholdPoint,
} from "../../../server/src/protocol/report";
import { figureText, measureTitles, percent } from "./format";
import { legend, nthSeries, type Series } from "./legend";

const HEIGHT = 260;
const MARGINS = { marginLeft: 34, marginRight: 14, marginBottom: 38 };
const SCORE_TICKS = { tickFormat: (share: number) => String(Math.round(1000 * share) / 10), ticks: 5, tickSize: 0 };
const AXIS_TITLE = { labelOffset: 32, labelAnchor: "center", labelArrow: "none" } as const;

const measures = { precision: nthSeries(1, "Precision"), recall: nthSeries(2, "Recall"), f1: nthSeries(0, "F1") };

interface Point {
  readonly x: number;
  /** "γ = 0.01". */
  readonly name: string;
  readonly within: Figures;
}

/** Within precision, recall and F1 against γ. */
export function gammaCurve({ points, bestGamma }: Sweep, width: number): Plot.PlotOptions {
  // Zero has no logarithm. It stands a decade to the left of the rest, joined to them by dots.
  const exponents = points.filter(({ gamma }) => gamma > 0).map(({ gamma }) => Math.log10(gamma));
  const [lowest, highest] = [Math.floor(Math.min(...exponents)), Math.ceil(Math.max(...exponents))];
  const zero = lowest - 1;
  const placed = points.map(({ gamma, within }) => ({
    x: gamma > 0 ? Math.log10(gamma) : zero,
    name: `γ = ${gamma}`,
    within,
  }));
  const hasZero = placed[0]!.x === zero;
  const first = hasZero ? zero : lowest;
  const best = placed[points.findIndex(({ gamma }) => gamma === bestGamma)];
  const curves = measureCurves(placed, width, { dottedStart: hasZero, mark: best, markText: "best on dev" });
  return {
    ...curves,
    x: {
      ...AXIS_TITLE,
      label: "γ, the share of inner spans trained as negatives",
      domain: [first, highest],
      inset: 28,
      ticks: Array.from({ length: highest - first + 1 }, (_, index) => first + index),
      tickFormat: (exponent: number) => (exponent === zero ? "0" : String(Number(`1e${exponent}`))),
    },
  };
}

/** The same three for one model, as the lowest score that it keeps moves. */
export function thresholdCurve(points: readonly ThresholdPoint[], usual: number, width: number): Plot.PlotOptions {
  const placed = points.map(thresholdPoint);
  const mark = placed.find(({ x }) => x === usual)!;
  return {
    ...measureCurves(placed, width, { dottedStart: false, mark, markText: "default" }),
    x: { ...AXIS_TITLE, label: "Threshold", domain: [0, 1], ticks: 5 },
  };
}

/** Precision against recall: a point for each γ, and the path of one model's threshold. */
export function plane(sweep: Sweep | undefined, path: readonly ThresholdPoint[], width: number): Plot.PlotOptions {
  const gammas = (sweep?.points ?? []).map(({ gamma, within }) => ({ x: gamma, name: `γ = ${gamma}`, within }));
  const thresholds = path.map(thresholdPoint);
  const byGamma = nthSeries(0, "A model for each γ");
  const byThreshold: Series = { title: "One model's threshold", colour: "var(--muted)", symbol: "diamond" };
  const key = legend([...(sweep ? [byGamma] : []), ...(path.length > 0 ? [byThreshold] : [])], width - 40);
  const at = { x: ({ within }: Point) => within.recall.value, y: ({ within }: Point) => within.precision.value };
  const ends = (measure: "precision" | "recall", end: 0 | 1) => (point: Point) => extent(point.within[measure])[end];
  const bars = { stroke: byGamma.colour, strokeOpacity: 0.4 };
  return {
    ...MARGINS,
    height: HEIGHT,
    marginTop: key.marginTop,
    marginLeft: 42,
    x: { ...SCORE_TICKS, ...AXIS_TITLE, label: "Recall", ...scoreRange([...gammas, ...thresholds], ["recall"]) },
    y: { ...SCORE_TICKS, ...AXIS_TITLE, label: "Precision", ...scoreRange([...gammas, ...thresholds], ["precision"]) },
    marks: [
      ...key.marks,
      Plot.line(thresholds, { ...at, stroke: byThreshold.colour, strokeWidth: 1, strokeDasharray: "3 3" }),
      Plot.dot(thresholds, { ...at, fill: byThreshold.colour, symbol: byThreshold.symbol, r: 2 }),
      Plot.ruleX(gammas, { ...bars, x: at.x, y1: ends("precision", 0), y2: ends("precision", 1) }),
      Plot.ruleY(gammas, { ...bars, y: at.y, x1: ends("recall", 0), x2: ends("recall", 1) }),
      Plot.text(labelled(gammas), { ...at, ...HALO, text: ({ x }: Point) => String(x), fill: byGamma.colour, dy: -11 }),
      Plot.dot(gammas, { ...at, fill: byGamma.colour, r: 3.5, ariaLabel: describe }),
      Plot.tip([...gammas, ...thresholds], Plot.pointer({ ...at, title: describe })),
    ],
  };
}

const HALO = { stroke: "var(--paper)", strokeWidth: 3, fontWeight: 600 };

function measureCurves(
  points: readonly Point[],
  width: number,
  { dottedStart, mark, markText }: { dottedStart: boolean; mark?: Point; markText: string },
): Plot.PlotOptions {
  const key = legend(Object.values(measures), width - 40);
  const curves = measureNames.flatMap((measure) => {
    const { colour, symbol } = measures[measure];
    const at = { x: "x", y: ({ within }: Point) => within[measure].value };
    const line = { ...at, stroke: colour, strokeWidth: measure === "f1" ? 2.5 : 1.25 };
    const spread = points.filter(({ within }) => extent(within[measure])[0] < extent(within[measure])[1]);
    const end = (index: 0 | 1) => (point: Point) => extent(point.within[measure])[index];
    const ariaLabel = ({ name, within }: Point): string =>
      `${name}: ${measureTitles[measure]} ${figureText(within[measure])}`;
    return [
      Plot.ruleX(spread, { x: "x", y1: end(0), y2: end(1), stroke: colour, strokeOpacity: 0.6, marker: "tick" }),
      Plot.line(dottedStart ? points.slice(0, 2) : [], { ...line, strokeDasharray: "1 5" }),
      Plot.line(points.slice(dottedStart ? 1 : 0), line),
      Plot.dot(points, { ...at, fill: colour, symbol, r: 3, ariaLabel }),
    ];
  });
  const atF1 = { x: "x", y: ({ within }: Point) => within.f1.value };
  return {
    ...MARGINS,
    height: HEIGHT,
    marginTop: key.marginTop,
    y: { ...SCORE_TICKS, label: null, ...scoreRange(points, measureNames) },
    marks: [
      ...key.marks,
      Plot.ruleY([0], { strokeOpacity: 0.4 }),
      ...curves,
      Plot.dot(mark ? [mark] : [], { ...atF1, r: 8, stroke: "currentColor", strokeWidth: 1.25 }),
      Plot.text(mark ? [mark] : [], {
        ...atF1,
        ...HALO,
        fill: "currentColor",
        dy: -17,
        text: () => `${markText} ${percent(mark!.within.f1.value)}`,
      }),
      Plot.tip(points, Plot.pointerX({ ...atF1, title: describe })),
    ],
  };
}

/** From 0 to the highest error bar. A model that finds nothing still gets an axis. */
function scoreRange(points: readonly Point[], measures: readonly MeasureName[]): Plot.ScaleOptions {
  const tops = points.flatMap(({ within }) => measures.map((measure) => extent(within[measure])[1]));
  return { domain: [0, Math.max(0.1, ...tops)], nice: true, grid: true };
}

/** Those whose labels do not run into an earlier one's. The others still answer a hover. */
function labelled(points: readonly Point[]): Point[] {
  const reach = (measure: "precision" | "recall"): number =>
    Math.max(...points.map(({ within }) => within[measure].value));
  const near = (a: Point, b: Point, measure: "precision" | "recall", share: number): boolean =>
    Math.abs(a.within[measure].value - b.within[measure].value) <= share * reach(measure);
  const kept: Point[] = [];
  for (const point of points) {
    if (!kept.some((other) => near(point, other, "recall", 0.11) && near(point, other, "precision", 0.08)))
      kept.push(point);
  }
  return kept;
}

function thresholdPoint({ threshold, within }: ThresholdPoint): Point {
  return { x: threshold, name: `Threshold ${threshold}`, within };
}

function describe({ name, within }: Point): string {
  return [name, ...measureNames.map((measure) => `${measureTitles[measure]} ${figureText(within[measure])}`)].join(
    "\n",
  );
}

/** The ends of an error bar. */
function extent({ value, deviation = 0, interval }: Figure): readonly [number, number] {
  return interval ?? [Math.max(0, value - deviation), Math.min(1, value + deviation)];
}
