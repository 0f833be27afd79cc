import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { RunList, RunRow } from "../../../server/src/protocol/runsPanel";
import { counted, isUnderWay } from "../../../server/src/protocol/runsPanelText";
import { DecodingChoice, ReportView } from "../report/reportView";
import { Busy, Empty, Notice } from "../shared/states";
import { Button, Dropdown } from "../shared/toolkit";
import { useAnswer } from "../shared/useAnswer";
import { batchesOf, directoriesOf, isScored } from "./batches";
import { host, type Navigation } from "./host";

interface Selection {
  readonly label: string;
  readonly runs: readonly RunRow[];
}

export function ReportTab({ list: { runs }, ...navigation }: Navigation & { list: RunList }): VNode {
  if (!runs.some(isScored)) return <NothingFinished runs={runs} go={navigation.go} subject="The report" />;
  const selections = selectionsOf(runs);
  const asked = runs.filter(({ directory }) => navigation.view.reported.includes(directory));
  const isAsked = ({ runs }: Selection): boolean =>
    runs.length === asked.length && runs.every((run) => asked.includes(run));
  if (asked.some(isScored) && !selections.some(isAsked)) {
    selections.unshift({ label: counted(asked.length, "ticked run"), runs: asked });
  }
  return <SelectedReport selections={selections} chosen={Math.max(0, selections.findIndex(isAsked))} {...navigation} />;
}

function SelectedReport({
  selections,
  chosen,
  view,
  go,
  act,
}: Navigation & { selections: Selection[]; chosen: number }): VNode {
  const { runs } = selections[chosen]!;
  const directories = directoriesOf(runs.filter(isScored));
  const {
    value: report,
    failure,
    waiting,
  } = useAnswer({ directories, decoding: view.decoding }, (question) => host.call("report", question));
  // The list of runs is read again every second, and a long report must not be drawn again with it.
  const body = useMemo(() => report && <ReportView report={report} />, [report]);
  const pending = runs.filter(isUnderWay).length;
  return (
    <>
      <div class="row">
        <Dropdown
          label="Runs in the report"
          value={String(chosen)}
          choices={selections.map(({ label }, index) => ({ value: String(index), label }))}
          onChange={(index) => go({ reported: directoriesOf(selections[Number(index)]!.runs) })}
        />
        <DecodingChoice value={view.decoding} onChange={(decoding) => go({ decoding })} />
        <span class="grow">{waiting && <Busy>Scoring {counted(directories.length, "run")}</Busy>}</span>
        <Button look="quiet" onClick={() => act(host.call("saveReport", { directories, decoding: view.decoding }))}>
          Save as HTML
        </Button>
      </div>
      {pending > 0 && <Notice>{counted(pending, "more run")} to come. The report grows as they finish.</Notice>}
      {failure && <Notice tone="error">{failure}</Notice>}
      <div class="answer" aria-busy={waiting}>
        {body}
      </div>
    </>
  );
}

function selectionsOf(runs: readonly RunRow[]): Selection[] {
  const batches = batchesOf(runs).filter((batch) => batch.runs.some(isScored));
  const selections = batches.map(({ name, runs }) => ({ label: name, runs }));
  return batches.length > 1 ? [...selections, { label: "All runs", runs }] : selections;
}

export function NothingFinished(props: { runs: readonly RunRow[]; go: Navigation["go"]; subject: string }): VNode {
  const training = props.runs.some(isUnderWay);
  return (
    <Empty title={training ? "Training is under way" : "No finished run yet"}>
      <p>{props.subject} starts from a finished run.</p>
      <Button look="primary" onClick={() => props.go({ tab: training ? "runs" : "launch" })}>
        {training ? "Watch it" : "Launch a run"}
      </Button>
    </Empty>
  );
}
