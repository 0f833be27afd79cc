import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { RunList, RunsPanelEvent } from "../../../server/src/protocol/runsPanel";
import { isUnderWay } from "../../../server/src/protocol/runsPanelText";
import { ActionsContext, type ReportActions } from "../report/actions";
import { Busy, Notice } from "../shared/states";
import { Button, Tabs, type Choice } from "../shared/toolkit";
import { EvaluationTab } from "./evaluationTab";
import { host, type Navigation, type TabName, type View } from "./host";
import { LaunchTab } from "./launchTab";
import { ReportTab } from "./reportTab";
import { RunsTab } from "./runsTab";

const tabs: readonly Choice<TabName>[] = [
  { value: "runs", label: "Runs" },
  { value: "launch", label: "Launch" },
  { value: "report", label: "Report" },
  { value: "evaluation", label: "File" },
];

export function App(): VNode {
  const [view, setView] = useState<View>(
    () =>
      (tabs.some(({ value }) => value === host.recall()?.tab) ? host.recall() : undefined) ?? {
        tab: "runs",
        reported: [],
        decoding: "default",
      },
  );
  const [failure, setFailure] = useState<string>();
  const { list, listFailure, refresh } = useRunList();

  const go = (change: Partial<View>): void => setView((view) => ({ ...view, ...change }));
  const act = (action: Promise<unknown>): void => {
    setFailure(undefined);
    void action.catch((error: Error) => setFailure(error.message)).then(refresh);
  };
  useEffect(() => host.remember(view), [view]);
  useEffect(() => scrollTo(0, 0), [view.tab]);
  useEffect(() => host.listen((event) => (go(viewAfter(event)), refresh())), []);

  const actions: ReportActions = {
    copy: (text) => act(host.call("copy", { text })),
    save: (name, text) => act(host.call("save", { name, text })),
    reveal: (place) => act(host.call("reveal", place)),
    projection: (directory, compute) => host.call("projection", { directory, compute }),
    audit: (directory) => act(host.call("measure", { directory })),
  };
  return (
    <ActionsContext.Provider value={actions}>
      <Tabs label="Nestling runs" tabs={tabs} value={view.tab} onChange={(tab) => go({ tab })}>
        <main class="stack">
          {listFailure && <Notice tone="error">{listFailure}</Notice>}
          {view.tab === "runs" && list?.unreadable.map((message) => <Notice tone="warning">{message}</Notice>)}
          {list ? <Tab list={list} view={view} go={go} act={act} /> : !listFailure && <Busy>Looking for runs</Busy>}
        </main>
      </Tabs>
      {failure && (
        <div class="toast">
          <Notice tone="error">
            <p>{failure}</p>
            <Button onClick={() => setFailure(undefined)}>Dismiss</Button>
          </Notice>
        </div>
      )}
    </ActionsContext.Provider>
  );
}

function Tab(props: Navigation & { list: RunList }): VNode {
  const View = { runs: RunsTab, launch: LaunchTab, report: ReportTab, evaluation: EvaluationTab }[props.view.tab];
  return <View {...props} />;
}

function viewAfter(event: RunsPanelEvent): Partial<View> {
  if (event.show === "report" && event.directories) return { tab: "report", reported: event.directories };
  if (event.show !== "evaluation") return { tab: event.show };
  return { tab: "evaluation", evaluated: { path: event.path, against: event.against, askedAt: Date.now() } };
}

/** Runs belong to no process of ours, so the page asks for them over and over: often while one is under way. */
function useRunList(): { list?: RunList; listFailure?: string; refresh: () => void } {
  const [state, setState] = useState<{ list?: RunList; listFailure?: string }>({});
  const [round, setRound] = useState(0);
  const refresh = (): void => setRound((round) => round + 1);
  useEffect(() => {
    let timer: number | undefined;
    let current = true;
    const settle = (next: typeof state): void => {
      if (!current) return;
      setState((state) => ({ list: state.list, ...next }));
      timer = setTimeout(refresh, next.list?.runs.some(isUnderWay) ? 1000 : 4000);
    };
    host.call("list", {}).then(
      (list) => settle({ list }),
      (error: Error) => settle({ listFailure: error.message }),
    );
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [round]);
  return { ...state, refresh };
}
