import { createHash } from "node:crypto";
import { isAbsolute } from "node:path";
import { LRUCache } from "lru-cache";
import { messageOf, UserError } from "../base/errors";
import { isAtOrUnder, projectPath } from "../base/paths";
import { Project } from "../project/project";
import type { LabelledSentence } from "../corpus/document";
import type { Candidate } from "../corpus/span";
import type { Caller } from "../protocol/panel";
import {
  decodingNames,
  FEWEST_AUDITED,
  type DecodingName,
  type ProjectedSpan,
  type Report,
  type ReportPage,
  type Study,
} from "../protocol/report";
import type { RunSummary } from "../protocol/runs";
import { sourceName } from "../protocol/sourceNames";
import { ANY_TYPE, describeRule, paperRules, type Rule } from "../corpus/rules";
import { projectOf } from "../runs/paths";
import { usesRanking } from "../runs/ranking";
import type { AuditedOutput } from "./analysis";
import type { BlindAnswer } from "./blindAnswers";
import { groupsOf } from "./collections";
import { buildStudy, type AnalysedRun } from "./study";
import type { OutputRequest, reportTasks } from "./tasks";
import { buildTransfer } from "./transfer";

/** How many results are kept: enough for several sweeps under both decodings. */
const MOST_REMEMBERED = 300;

export interface ReporterTools {
  readonly perform: Caller<typeof reportTasks>;
  /** Needed only for an audit, whose sentences the run may never have scored. */
  readonly predict: (directory: string, sentences: readonly LabelledSentence[]) => Promise<Candidate[][]>;
}

interface PreparedRun extends AnalysedRun {
  readonly request: OutputRequest;
  readonly items: readonly BlindAnswer[];
  readonly rules: readonly Rule[];
}

/** Makes reports from runs' folders. It remembers the work on each run, so a growing sweep costs one run at a time. */
export class Reporter {
  private readonly results = new LRUCache<string, Promise<unknown>>({ max: MOST_REMEMBERED });

  constructor(private readonly tools: ReporterTools) {}

  async report(runs: readonly RunSummary[], decoding: DecodingName): Promise<Report> {
    const warnings = new Set<string>();
    const prepared: PreparedRun[] = [];
    for (const run of runs) {
      try {
        prepared.push(await this.prepare(run, decoding, warnings));
      } catch (error) {
        warnings.add(`${run.name} is left out. ${messageOf(error)}`);
      }
    }
    if (prepared.length === 0) throw new UserError("There is no finished run to report on.", [...warnings].join(" "));

    const studies: Study[] = [];
    const evidence = ({ analysis, items, rules }: PreparedRun): unknown => [analysis.labelsFingerprint, items, rules];
    for (const group of groupsOf(prepared, evidence)) {
      const [{ items, rules }] = group;
      const study = await buildStudy(group, items, decoding, (run) =>
        this.remember(run, ["detail", run.request], () => this.tools.perform("detail", run.request)),
      );
      const canApply = ({ type }: Rule): boolean =>
        type === ANY_TYPE || study.types.rows.some((row) => row.type === type);
      studies.push({ ...study, rules: rules.filter(canApply).map(describeRule) });
    }
    return { decoding, studies, transfer: buildTransfer(prepared), warnings: [...warnings] };
  }

  /** Both decodings, and the projections that their views name. */
  async page(runs: readonly RunSummary[], { projecting = true } = {}): Promise<ReportPage> {
    const reports: Report[] = [];
    for (const decoding of decodingNames) reports.push(await this.report(runs, decoding));
    const named = reports.flatMap(({ studies }) => studies.flatMap(({ projected }) => projected));
    const projections: Record<string, ProjectedSpan[]> = {};
    for (const run of projecting ? runs : []) {
      if (named.some(({ directory }) => directory === run.directory))
        projections[run.directory] = await this.projection(run);
    }
    return withoutPaths({ reports, projections }, projectOf(runs[0]!.settings));
  }

  projection(run: RunSummary): Promise<ProjectedSpan[]> {
    return this.remember(run, "project", () => this.tools.perform("project", { directory: run.directory }));
  }

  private async prepare(run: RunSummary, asked: DecodingName, warnings: Set<string>): Promise<PreparedRun> {
    if (!run.metrics) throw new UserError("It has no scores yet.", "Let it finish, or resume it.");
    const project = new Project(projectOf(run.settings));
    const ownRules = project.config.rules;
    for (const { path, line, message } of project.problems.slice(0, 1))
      warnings.add(`${projectPath(project.root, path)}:${line}: ${message}`);
    const rules = ownRules.length > 0 ? ownRules : paperRules;
    const { items, audited } = await this.auditOf(run, project).catch((error: unknown) => {
      warnings.add(`The blind answers are not used. ${messageOf(error)}`);
      return { items: [], audited: [] };
    });
    const decoding = usesRanking(run.settings) ? asked : "paper";
    const request = { directory: run.directory, decoding, audited };
    const analysis = await this.remember(run, ["analyse", request, rules], () =>
      this.tools.perform("analyse", { ...request, rules }),
    );
    return { ...run, analysis, request, items, rules };
  }

  private async auditOf(
    run: RunSummary,
    project: Project,
  ): Promise<{ items: BlindAnswer[]; audited: AuditedOutput[] }> {
    const { settings } = run;
    const blind = project.decisions.kept.flatMap((line) => ("blind" in line && line.blind ? line.id : []));
    // The runs of a sweep share their files, which are then read once.
    const question = [
      settings.train,
      settings.dev,
      settings.test,
      settings.supervision,
      settings.rename,
      settings.types,
      blind,
    ];
    const items =
      blind.length === 0
        ? []
        : await this.remember({ directory: "", created: "" }, question, () =>
            this.tools.perform("blindAnswersFor", { settings }),
          );
    const sentences = items.map(({ tokens }) => ({ tokens, entities: [] }));
    const isUsable = items.length >= FEWEST_AUDITED;
    const candidates = isUsable
      ? await this.remember(run, sentences, () => this.tools.predict(run.directory, sentences))
      : [];
    return {
      items,
      audited: items.map(({ tokens, outer }, index) => ({ tokens, outer, candidates: candidates[index] ?? [] })),
    };
  }

  /** A finished run never changes, but its folder can be deleted and filled again. */
  private remember<Result>(
    { directory, created }: Pick<RunSummary, "directory" | "created">,
    question: unknown,
    work: () => Promise<Result>,
  ): Promise<Result> {
    const key = createHash("sha256")
      .update(JSON.stringify([directory, created, question]))
      .digest("hex");
    const result = (this.results.get(key) as Promise<Result> | undefined) ?? work();
    this.results.set(key, result);
    result.catch(() => this.results.delete(key));
    return result;
  }
}

/** A page is made to be passed on, so it names files from the project's root and tells nothing of the user's disk. */
function withoutPaths(page: ReportPage, root: string): ReportPage {
  const named = page.reports
    .flatMap(({ studies }) => studies)
    .flatMap(({ trainedOn, scoredOn, configurations }) => [
      ...trainedOn,
      ...scoredOn.files,
      ...configurations.flatMap(({ runs }) => runs.map(({ directory }) => directory)),
    ]);
  const short = (path: string): string => {
    if (!isAbsolute(path)) return path;
    return isAtOrUnder(path, root) ? projectPath(root, path) : sourceName(path, named);
  };
  const json = JSON.stringify(page.reports, (key, value: string & string[]) => {
    if (key === "path" || key === "directory") return short(value);
    if (key === "warnings") return value.map((warning) => warning.replaceAll(root, "."));
    return key === "trainedOn" || key === "files" ? value.map(short) : value;
  });
  const projections = Object.entries(page.projections).map(([directory, spans]) => [short(directory), spans] as const);
  return { reports: JSON.parse(json) as Report[], projections: Object.fromEntries(projections) };
}
