import type { Figure, MeasureName } from "../../../server/src/protocol/report";
import type { HeadName } from "../../../server/src/protocol/runs";

export const measureTitles: Record<MeasureName, string> = { precision: "Precision", recall: "Recall", f1: "F1" };

export const headTitles: Record<HeadName, string> = {
  spert: "SpERT",
  biaffine: "Biaffine",
  dspert: "DSpERT",
  crf: "CRF",
};

/** Scores are printed as papers print them: 0.4213 is 42.1. */
export function percent(share: number): string {
  return (100 * share).toFixed(1);
}

/** "± 0.9" over seeds, "[31.0, 52.4]" from an audit, or nothing. */
export function spreadText({ deviation, interval }: Figure): string {
  if (interval) return `[${interval.map(percent).join(", ")}]`;
  return deviation === undefined ? "" : `± ${percent(deviation)}`;
}

export function figureText(figure: Figure): string {
  return `${percent(figure.value)} ${spreadText(figure)}`.trim();
}
