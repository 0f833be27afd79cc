import { mean } from "simple-statistics";
import type { Configuration, DecodingName, Figures, Study, Sweep, TypeTable } from "../protocol/report";
import { schemeTitles, withinOf } from "../protocol/report";
import type { RunSettings, RunSummary } from "../protocol/runs";
import { supervisionText } from "../protocol/runsPanelText";
import type { RunAnalysis, RunDetail } from "./analysis";
import { best, groupsOf } from "./collections";
import { bySeeds, schemeOf, setUpNamer, setUpOf } from "./configurations";
import { auditedFigures, scoreTable, type Answers } from "./scoreTable";
import { overSeeds, pearson } from "./statistics";

/** The γ that stands for Sampling in the paper's main table. */
const PAPER_GAMMA = 0.01;

export interface AnalysedRun extends RunSummary {
  readonly analysis: RunAnalysis;
}

/** A configuration, with what it was made from. */
interface Entry {
  readonly configuration: Configuration;
  readonly runs: readonly [AnalysedRun, ...AnalysedRun[]];
  readonly settings: RunSettings;
  readonly setUpName: string;
}

/** Compares runs that were scored on the same labels. Only the featured one is asked for its detail. */
export async function buildStudy<Run extends AnalysedRun>(
  runs: readonly Run[],
  answers: Answers,
  decoding: DecodingName,
  detailOf: (run: Run) => Promise<RunDetail>,
): Promise<Omit<Study, "rules">> {
  const entries = entriesOf(runs, answers);
  const flat = entries.filter((entry) => !isGold(entry));
  const contenders = flat.length > 0 ? flat : entries;
  const featured = bestWithinOnDev(contenders, decoding) ?? best(contenders, outOnDev);
  const family = entries.filter(({ settings }) => setUpOf(settings, "head") === setUpOf(featured.settings, "head"));
  const gold = family.find(
    (entry) => entry !== featured && isGold(entry) && entry.settings.head === featured.settings.head,
  );

  const [run] = featured.runs;
  const { thresholds, defaultThreshold, errors } = await detailOf(run as Run);
  const { scores } = featured.configuration;
  const split = run.metrics!.split;
  return {
    trainedOn: [...new Set(runs.flatMap(({ settings }) => settings.train))],
    scoredOn: { split, files: run.settings[split], sentences: run.analysis.sentences },
    basis: scores.audited ? "audit" : scores.within ? "labels" : "none",
    keepsInner: featured.settings.supervision === "keep-inner",
    audit: { answered: answers.length, fromTraining: answers.filter(({ isHeldOut }) => !isHeldOut).length },
    configurations: entries.map(({ configuration }) => configuration),
    featured: entries.indexOf(featured),
    sweeps: groupsOf(flat, ({ settings }) => setUpOf(settings)).flatMap((group) => sweepOf(group, decoding) ?? []),
    schemes: groupsOf(
      family.filter(({ settings }) => settings.head !== "crf"),
      ({ configuration }) => [configuration.scheme, configuration.head],
    )
      .map((rivals) => best(rivals, ({ settings }) => -Math.abs(Math.log(settings.gamma / PAPER_GAMMA))))
      .map((entry) => entries.indexOf(entry)),
    thresholds: thresholds.flatMap((outcome) => {
      const within = withinOf(scoreTable([outcome], answers));
      return within ? [{ threshold: outcome.threshold, within }] : [];
    }),
    defaultThreshold,
    types: typeTable(featured, gold, answers),
    errors,
    projected: (gold ? [featured, gold] : [featured]).map(({ configuration }) => ({
      ...configuration.runs[0]!,
      title: schemeTitles[configuration.scheme],
    })),
  };
}

function entriesOf(allRuns: readonly AnalysedRun[], answers: Answers): Entry[] {
  const nameSetUp = setUpNamer(allRuns.map(({ settings }) => settings));
  const labelOf = (settings: RunSettings): string => {
    return [nameSetUp(settings), supervisionText(settings)].filter((part) => part !== "").join(", ");
  };
  const groups = bySeeds(allRuns);
  return groups.map((runs) => {
    const [{ settings, name }] = runs;
    const label = labelOf(settings);
    const isAmbiguous = groups.filter(([other]) => labelOf(other.settings) === label).length > 1;
    const configuration: Configuration = {
      label: isAmbiguous ? `${label} (${name})` : label,
      head: settings.head,
      scheme: schemeOf(settings),
      gamma: settings.gamma,
      runs: runs.map(({ name, directory, settings }) => ({ name, directory, seed: settings.seed })),
      scores: scoreTable(
        runs.map(({ analysis }) => analysis.plain),
        answers,
      ),
      postProcessed: scoreTable(
        runs.map(({ analysis }) => analysis.postProcessed),
        answers,
      ),
    };
    return { configuration, runs, settings, setUpName: nameSetUp(settings) };
  });
}

function sweepOf(entries: readonly Entry[], decoding: DecodingName): Sweep | undefined {
  const byGamma = groupsOf(entries, ({ settings }) => settings.gamma).map((attempts) =>
    best(attempts, ({ runs }) => runs.length),
  );
  const points = byGamma.flatMap(({ configuration: { gamma, runs, scores } }) => {
    const within = withinOf(scores);
    return within ? [{ gamma, seeds: runs.length, within }] : [];
  });
  if (points.length < 2) return undefined;
  return { label: entries[0]!.setUpName, points, bestGamma: bestWithinOnDev(byGamma, decoding)?.settings.gamma };
}

function typeTable(featured: Entry, gold: Entry | undefined, answers: Answers): TypeTable {
  const figuresOf = ({ runs, configuration }: Entry, type: string): Figures | undefined => {
    if (configuration.scores.audited)
      return auditedFigures(
        runs.map(({ analysis }) => analysis.plain),
        answers,
        type,
      );
    const figures = overSeeds(runs.map(({ analysis }) => analysis.withinByType.get(type)!));
    return figures.gold > 0 ? figures : undefined;
  };
  const rows = [...featured.runs[0].analysis.withinByType.keys()].map((type) => {
    const figures = figuresOf(featured, type);
    return { type, innerEntities: figures?.gold ?? 0, f1: figures?.f1, goldF1: gold && figuresOf(gold, type)?.f1 };
  });
  const pairs = rows.flatMap(({ f1, goldF1 }) => (f1 && goldF1 ? [[f1.value, goldF1.value] as const] : []));
  return { rows, goldLabel: gold?.configuration.label, correlation: pearson(pairs) };
}

function isGold({ configuration }: Entry): boolean {
  return configuration.scheme === "gold";
}

/** Nothing is chosen by its score on test. Undefined where dev has no inner labels, or was not scored. */
function withinOnDev({ runs, configuration }: Entry, decoding: DecodingName): number | undefined {
  if (runs[0].metrics!.split === "dev") return withinOf(configuration.scores)?.f1.value;
  const scores = runs.flatMap(({ metrics }) => metrics!.dev?.[decoding].within ?? []).filter(({ gold }) => gold > 0);
  return scores.length > 0 ? mean(scores.map(({ f1 }) => f1)) : undefined;
}

/** Undefined unless each has such a score. */
function bestWithinOnDev(entries: readonly Entry[], decoding: DecodingName): Entry | undefined {
  const canChoose = entries.every((entry) => withinOnDev(entry, decoding) !== undefined);
  return canChoose ? best(entries, (entry) => withinOnDev(entry, decoding)!) : undefined;
}

function outOnDev({ runs }: Entry): number {
  return mean(
    runs.map(({ events }) => Math.max(0, ...events.map((event) => (event.kind === "epoch" ? event.devF1 : 0)))),
  );
}
