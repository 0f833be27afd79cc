import { schemeTitles } from "./report";
import type { RunSettings, RunSummary } from "./runs";
import type { RunRow } from "./runsPanel";

export { counted } from "../formats/wording";

/** "40 s", "12 min", "1 h 05 min". */
export function duration(seconds: number): string {
  if (seconds < 59.5) return `${Math.max(1, Math.round(seconds))} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${String(minutes % 60).padStart(2, "0")} min`;
}

export function downloadSize(bytes: number | undefined): string {
  if (bytes === undefined) return "and a download unless the encoder is cached";
  if (bytes === 0) return "no download";
  return bytes < 1e9
    ? `${Math.max(1, Math.round(bytes / 1e6))} MB to download`
    : `${(bytes / 1e9).toFixed(1)} GB to download`;
}

/** What a run was taught of the inside of entities. A CRF has no spans there, and so no γ. */
export function supervisionText({ head, supervision, gamma }: RunSettings): string {
  if (head === "crf") return "flat tags";
  return supervision === "gold" ? schemeTitles.gold : `γ = ${gamma}`;
}

export function isUnderWay({ state }: RunRow): boolean {
  return state === "queued" || state === "running";
}

/** The warning for a finished run that never found an entity of its dev set. */
export function learntNothing({ name, events }: RunSummary): string | undefined {
  const scores = events.flatMap((event) => (event.kind === "epoch" ? event.devF1 : []));
  if (scores.length === 0 || scores.some((f1) => f1 > 0)) return undefined;
  return `${name} has learnt nothing: its dev F1 is 0. Give it more labels or more epochs.`;
}

/** One line on a run that is under way. */
export function activity({ state, progress, message }: RunRow): string {
  if (state === "queued") return "Waiting for its turn";
  if (message !== undefined || !progress) return message ?? "Preparing";
  if (progress.step >= progress.totalSteps) return "Scoring";
  return `Epoch ${progress.epoch} of ${progress.epochs}, ${duration(progress.secondsLeft)} left`;
}
