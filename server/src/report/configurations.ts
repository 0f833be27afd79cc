import type { SchemeName } from "../protocol/report";
import type { RunSettings, RunSummary } from "../protocol/runs";
import { sourcesName } from "../protocol/sourceNames";
import { groupsOf } from "./collections";

/** The settings that change what a run learns, other than its scheme and seed, each as a label would put it. */
const facets = {
  preset: ({ preset }) => preset,
  head: ({ head }) => head,
  encoder: ({ encoder }) => encoder,
  keepsInner: ({ supervision }) => (supervision === "keep-inner" ? "with inner labels" : ""),
  train: ({ train }) => sourcesName(train),
  trainPaths: ({ train }) => train.map((path) => path.split(/[\\/]/).slice(-3).join("/")).join(" + "),
  dev: ({ dev, devTopic }) => (devTopic || dev.length > 0 ? `dev ${devTopic ?? sourcesName(dev)}` : ""),
  types: ({ types = [] }) => types.join("/"),
  rename: ({ rename = {} }) =>
    Object.entries(rename)
      .map((pair) => pair.join(" as "))
      .join(", "),
  epochs: ({ epochs }) => `${epochs} epochs`,
  batchSize: ({ batchSize }) => `batch ${batchSize}`,
  topLayers: ({ topLayers }) => (topLayers === undefined ? "" : `top ${topLayers} layers`),
} satisfies Record<string, (settings: RunSettings) => string>;

/** Equal for runs that differ only in scheme, γ and seed, and in head too if that is ignored. */
export function setUpOf(settings: RunSettings, ignored?: "head"): string {
  return JSON.stringify(Object.entries(facets).map(([name, describe]) => name !== ignored && describe(settings)));
}

export function schemeOf({ supervision, gamma }: RunSettings): SchemeName {
  if (supervision === "gold") return "gold";
  return gamma === 1 ? "full-negative" : gamma === 0 ? "full-ignoring" : "sampling";
}

/** Groups the seeds of each configuration. A seed that comes again starts another group: its data may have changed. */
export function bySeeds<Run extends Pick<RunSummary, "settings" | "created">>(runs: readonly Run[]): [Run, ...Run[]][] {
  const keyOf = ({ settings }: Run): unknown[] => [setUpOf(settings), schemeOf(settings), settings.gamma];
  const oldestFirst = runs.toSorted((a, b) => a.created.localeCompare(b.created));
  const repeats = groupsOf(oldestFirst, (run) => [keyOf(run), run.settings.seed]);
  const attempt = new Map(repeats.flatMap((group) => group.map((run, index) => [run, index] as const)));
  const gammaOrder = ({ settings }: Run): number => (settings.supervision === "gold" ? 2 : settings.gamma);
  return groupsOf(oldestFirst, (run) => [keyOf(run), attempt.get(run)]).sort(
    ([a], [b]) => setUpOf(a.settings).localeCompare(setUpOf(b.settings)) || gammaOrder(a) - gammaOrder(b),
  );
}

/** Names a set-up by as few settings as tell all of these apart. With only one, the name is empty. */
export function setUpNamer(all: readonly RunSettings[]): (settings: RunSettings) => string {
  const telling: ((settings: RunSettings) => string)[] = [];
  const distinct = (chosen: typeof telling): number =>
    groupsOf(all, (settings) => chosen.map((describe) => describe(settings))).length;
  for (const describe of Object.values(facets)) {
    if (distinct([...telling, describe]) > distinct(telling)) telling.push(describe);
  }
  return (settings) => telling.flatMap((describe) => describe(settings) || []).join(", ");
}
