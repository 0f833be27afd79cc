import { basename, dirname, join } from "node:path";
import { messageOf } from "../../base/errors";
import type { RunEvent, RunSummary } from "../../protocol/runs";
import type { RunList, RunRow } from "../../protocol/runsPanel";
import { learntNothing } from "../../protocol/runsPanelText";
import { lastLogged } from "../../runs/events";
import { isRun, readRun, runDirectories } from "../../runs/store";
import type { Service } from "../service";
import { requireRoot, requireTrust } from "./conditions";
import { findRuns } from "./nearRoot";

const SEARCH_EVERY_MS = 10_000;
const LOSS_POINTS = 120;

/** The runs of the project: those under .nestling/runs, any that `--out` put near the root, and the active one. */
export class RunListing {
  private search?: { root: string; time: number; found: string[] };
  private readonly finished = new Map<string, { logged: number | undefined; row: RunRow }>();

  constructor(private readonly service: Service) {}

  list(): RunList {
    const { root, activeModel } = this.service;
    const unreadable: string[] = [];
    const onUnreadable = (error: unknown): void => void unreadable.push(messageOf(error));
    const own = root === undefined ? [] : runDirectories(join(root, ".nestling", "runs"), onUnreadable);
    const runs: RunRow[] = [];
    for (const directory of new Set([...own, ...this.elsewhere(), ...(activeModel ? [activeModel] : [])])) {
      try {
        if (isRun(directory)) runs.push(this.row(directory));
      } catch (error) {
        onUnreadable(error);
      }
    }
    runs.sort((a, b) => b.created.localeCompare(a.created));
    return { runs, activeModel, unreadable, obstacle: this.obstacle() };
  }

  /** The panel asks every second, and a grid has hundreds of finished runs, so their logs are read once. */
  private row(directory: string): RunRow {
    const logged = lastLogged(directory);
    const known = this.finished.get(directory);
    if (known && known.logged === logged) return known.row;
    const row = rowOf(readRun(directory));
    if (row.state === "finished") this.finished.set(directory, { logged, row });
    return row;
  }

  private elsewhere(): string[] {
    const { root } = this.service;
    if (root === undefined) return [];
    if (this.search?.root !== root || Date.now() - this.search.time > SEARCH_EVERY_MS) {
      this.search = { root, time: Date.now(), found: findRuns(root) };
    }
    return this.search.found;
  }

  private obstacle(): string | undefined {
    try {
      requireRoot(this.service);
      requireTrust(this.service);
      return undefined;
    } catch (error) {
      return messageOf(error);
    }
  }
}

function rowOf(run: RunSummary): RunRow {
  const { name, directory, created, settings, state, metrics, events } = run;
  const parent = dirname(directory);
  const sweep = /^gamma-.+-seed-/.test(name) ? { name: basename(parent), directory: parent } : undefined;
  const row = { name, directory, created, settings, state, metrics, sweep, notices: [], losses: [], devF1s: [] };
  if (state === "failed") return { ...row, message: events.findLast((event) => event.kind === "failed")?.message };
  if (state === "finished") return { ...row, message: learntNothing(run) };
  if (state !== "running") return row;

  // A resumed run goes back to its checkpoint, so a later event overrides an earlier one of the same step.
  const steps = new Map(events.flatMap((event) => (event.kind === "progress" ? [[event.step, event] as const] : [])));
  const epochs = new Map(
    events.flatMap((event) => (event.kind === "epoch" ? [[event.epoch, event.devF1] as const] : [])),
  );
  const progress = events.findLast((event) => event.kind === "progress");
  const past = [...steps.values()].filter(({ step }) => step <= progress!.step).sort((a, b) => a.step - b.step);
  const stride = Math.ceil(past.length / LOSS_POINTS);
  return {
    ...row,
    progress,
    notices: [...new Set(events.flatMap((event) => (event.kind === "notice" ? event.message : [])))],
    device: events.findLast((event) => event.kind === "started")?.device,
    message: preparation(events.findLast(({ kind }) => kind !== "notice")),
    losses: past
      .filter((each, index) => index % stride === 0 || each === progress)
      .map(({ step, totalSteps, epochs, loss }) => ({ at: (epochs * step) / totalSteps, value: loss })),
    devF1s: [...epochs].map(([at, value]) => ({ at, value })),
  };
}

function preparation(event: RunEvent | undefined): string | undefined {
  const share = (done: number, total: number): string => `${Math.floor((100 * done) / Math.max(1, total))}%`;
  if (event?.kind === "download") return `Downloading ${event.file}, ${share(event.bytes, event.totalBytes)}`;
  if (event?.kind === "features") return `Encoding the corpus once, ${share(event.sentences, event.totalSentences)}`;
  return event?.kind === "preparing" ? "Preparing" : undefined;
}
