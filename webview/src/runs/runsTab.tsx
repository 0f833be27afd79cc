import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { RunList, RunRow } from "../../../server/src/protocol/runsPanel";
import { counted, isUnderWay } from "../../../server/src/protocol/runsPanelText";
import { Empty, Notice } from "../shared/states";
import { Button, Checkbox } from "../shared/toolkit";
import { batchesOf, canResume, directoriesOf, isScored, type Batch } from "./batches";
import { host, type Navigation } from "./host";
import { LiveRun } from "./liveRun";
import { RunItem, sourcesText, type RunListing } from "./runItem";

export function RunsTab({
  list: { runs, activeModel, obstacle },
  ...navigation
}: Navigation & { list: RunList }): VNode {
  const { go, act } = navigation;
  const [ticks, setTicks] = useState<readonly string[]>([]);
  if (runs.length === 0) {
    return (
      <Empty title="No runs yet">
        <p>
          Train on your flat labels, and the model learns to find the entities inside them. The built-in one needs no
          download.
        </p>
        {obstacle ? (
          <Notice tone="warning">{obstacle}</Notice>
        ) : (
          <Button look="primary" onClick={() => go({ tab: "launch" })}>
            Launch a run
          </Button>
        )}
      </Empty>
    );
  }

  const ticked = runs.filter(({ directory }) => ticks.includes(directory));
  const listing: RunListing = {
    ...navigation,
    runs,
    activeModel,
    isTicked: (run) => ticked.includes(run),
    tick(some, on) {
      const directories = directoriesOf(some);
      setTicks((ticks) => [...ticks.filter((each) => !directories.includes(each)), ...(on ? directories : [])]);
    },
  };
  const queued = runs.filter(({ state }) => state === "queued").length;
  const compare = (): void => go({ tab: "report", reported: directoriesOf(ticked) });
  const remove = (): void => act(host.call("remove", { directories: directoriesOf(ticked) }));
  return (
    <>
      {runs
        .filter(({ state }) => state === "running")
        .map((run) => (
          <LiveRun key={run.directory} run={run} listing={listing} />
        ))}
      {runs.some(isUnderWay) && (
        <p class="muted">
          {queued > 0 && `${counted(queued, "run")} in the queue. `}Training goes on if you close this panel or the
          editor.
        </p>
      )}
      <div class="row toolbar">
        <h2 class="grow">{counted(runs.length, "run")}</h2>
        <Button disabled={!ticked.some(isScored)} label="Compare the ticked runs" onClick={compare}>
          Compare
        </Button>
        <Button disabled={ticked.length === 0} label="Delete the ticked runs" onClick={remove}>
          Delete
        </Button>
      </div>
      <ul class="runs">
        {batchesOf(runs).map((batch) =>
          batch.isSweep ? (
            <SweepItem key={batch.id} sweep={batch} listing={listing} />
          ) : (
            <RunItem key={batch.id} run={batch.runs[0]!} listing={listing} />
          ),
        )}
      </ul>
    </>
  );
}

function SweepItem({ sweep: { name, runs }, listing }: { sweep: Batch; listing: RunListing }): VNode {
  const { go, act, isTicked, tick } = listing;
  const [open, setOpen] = useState(() => !runs.every(isScored));
  const ask = (method: "cancel" | "resume", some: readonly RunRow[]): void =>
    act(host.call(method, { directories: directoriesOf(some) }));
  const gammas = [...new Set(runs.map(({ settings }) => settings.gamma))];
  const failed = runs.filter(({ state }) => state === "failed").length;
  return (
    <li class="sweep">
      <div class="run">
        <Checkbox checked={runs.every(isTicked)} label={`Tick all of ${name}`} onChange={(on) => tick(runs, on)} />
        <div class="about">
          <h3>{name}</h3>
          <p class="muted">
            {sourcesText(runs[0]!, listing.runs)} · {runs[0]!.settings.preset} · γ = {gammas.join(", ")}
          </p>
        </div>
        <p class="outcome">
          {runs.filter(isScored).length} of {runs.length} finished
          {failed > 0 && <span class="state failed">{failed} failed</span>}
        </p>
        <div class="actions">
          {runs.some(isScored) && (
            <Button
              look="quiet"
              label={`Report on ${name}`}
              onClick={() => go({ tab: "report", reported: directoriesOf(runs) })}
            >
              Report
            </Button>
          )}
          {runs.some(isUnderWay) && (
            <Button look="quiet" onClick={() => ask("cancel", runs.filter(isUnderWay))}>
              Cancel all
            </Button>
          )}
          {runs.some(canResume) && (
            <Button look="quiet" onClick={() => ask("resume", runs.filter(canResume))}>
              Resume all
            </Button>
          )}
          <Button look="quiet" onClick={() => setOpen(!open)}>
            {open ? "Hide runs" : "Show runs"}
          </Button>
        </div>
      </div>
      {open && (
        <ul class="runs">
          {runs.map((run) => (
            <RunItem key={run.directory} run={run} listing={listing} />
          ))}
        </ul>
      )}
    </li>
  );
}
