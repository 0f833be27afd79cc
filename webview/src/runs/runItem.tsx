import type { VNode } from "preact";
import type { RunMetrics } from "../../../server/src/protocol/runs";
import type { RunRow } from "../../../server/src/protocol/runsPanel";
import { duration, isUnderWay, supervisionText } from "../../../server/src/protocol/runsPanelText";
import { sourcesName } from "../../../server/src/protocol/sourceNames";
import { percent } from "../report/format";
import { Notice } from "../shared/states";
import { Button, Checkbox } from "../shared/toolkit";
import { canResume, isScored } from "./batches";
import { host, type Navigation } from "./host";

export interface RunListing extends Navigation {
  readonly runs: readonly RunRow[];
  readonly activeModel: string | undefined;
  readonly isTicked: (run: RunRow) => boolean;
  readonly tick: (runs: readonly RunRow[], on: boolean) => void;
}

const stateTitles: Record<RunRow["state"], string> = {
  created: "Not started",
  queued: "Queued",
  running: "Running",
  finished: "Finished",
  cancelled: "Cancelled",
  interrupted: "Interrupted",
  failed: "Failed",
};

export function RunItem({ run, listing }: { run: RunRow; listing: RunListing }): VNode {
  const { go, act, activeModel, isTicked, tick } = listing;
  const { name, directory, state, metrics, message } = run;
  const directories = [directory];
  const action = (text: string, onClick: () => void): VNode => (
    <Button look="quiet" label={`${text}: ${name}`} onClick={onClick}>
      {text}
    </Button>
  );
  return (
    <li class="run">
      <Checkbox checked={isTicked(run)} label={`Tick ${name}`} onChange={(on) => tick([run], on)} />
      <div class="about">
        <h3 title={directory}>
          {name} {directory === activeModel && <span class="state active">Active model</span>}
        </h3>
        <p class="muted">{settingsText(run, listing.runs)}</p>
      </div>
      <div class="outcome">
        {isScored(run) && metrics ? (
          <F1s metrics={metrics} />
        ) : (
          <span class={`state ${state}`}>{stateTitles[state]}</span>
        )}
      </div>
      <div class="actions">
        {isScored(run) && action("Report", () => go({ tab: "report", reported: directories }))}
        {state === "finished" &&
          directory !== activeModel &&
          action("Make active", () => act(host.call("activate", { directory })))}
        {isUnderWay(run) && action("Cancel", () => act(host.call("cancel", { directories })))}
        {canResume(run) &&
          action(state === "created" ? "Start" : "Resume", () => act(host.call("resume", { directories })))}
        {!isUnderWay(run) && action("Delete", () => act(host.call("remove", { directories })))}
      </div>
      {state === "failed" && <Notice tone="error">{message}</Notice>}
      {state === "finished" && message && <Notice tone="warning">{message}</Notice>}
    </li>
  );
}

function F1s({ metrics }: { metrics: RunMetrics }): VNode {
  const scores = metrics.scores.default;
  return (
    <dl class="figures">
      {(["within", "out", "overall"] as const).map((part) => (
        <div>
          <dt>{part} F1</dt>
          {part === "out" || scores.within.gold > 0 ? (
            <dd>{percent(scores[part].f1)}</dd>
          ) : (
            <dd title="The labels are flat. Blind cards give the report an estimate of the within scores.">–</dd>
          )}
        </div>
      ))}
    </dl>
  );
}

export function sourcesText({ settings }: RunRow, all: readonly RunRow[]): string {
  return sourcesName(
    settings.train,
    all.map((run) => run.settings.train),
  );
}

export function settingsText(run: RunRow, all: readonly RunRow[]): string {
  const { settings, metrics } = run;
  const { preset, head, supervision, seed } = settings;
  const scheme = supervisionText(settings).replaceAll(" ", "\u00a0");
  const parts = [preset, head, scheme, supervision === "keep-inner" && "with inner labels", `seed\u00a0${seed}`];
  return [sourcesText(run, all), ...parts, metrics && duration(metrics.trainingSeconds)].filter(Boolean).join(" · ");
}
