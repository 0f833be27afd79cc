import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Outcome } from "../../../server/src/protocol/reviewPanel";
import { Busy, Empty, Notice } from "../shared/states";
import { Button } from "../shared/toolkit";
import { useAnswer } from "../shared/useAnswer";
import { host } from "./host";
import type { Session } from "./session";

/** The steps and rules so far, each with a way to take it back. */
export function HistoryView({ session }: { session: Session }): VNode {
  const [search, setSearch] = useState("");
  const [round, setRound] = useState(0);
  const { corpus } = session.bookmark;
  const { value: history, failure } = useAnswer({ corpus, search, round, notice: session.notice }, (question) =>
    host.call("history", question),
  );
  const act = (action: () => Promise<Outcome>): void =>
    void session.run(async () => session.after(await action())).then(() => setRound(round + 1));
  if (failure) return <Notice tone="error">{failure}</Notice>;
  if (!history) return <Busy>Reading the decisions</Busy>;
  return (
    <div class="stack">
      <input
        type="search"
        aria-label="Search the decisions"
        placeholder="Search by text, type, file or author"
        onInput={({ currentTarget }) => setSearch(currentTarget.value)}
      />
      {history.problems.map((problem) => (
        <Notice tone="warning">{problem}</Notice>
      ))}
      {history.rules.map(({ rule, text }) => (
        <div class="row step">
          <p class="grow">Rule: {text}</p>
          <Button onClick={() => act(() => host.call("changeRule", { corpus, rule, removed: true }))}>Remove</Button>
        </div>
      ))}
      {history.steps.map(({ step, summary, detail }) => (
        <div class="row step" key={step}>
          <p class="grow">
            <bdi>{summary.charAt(0).toUpperCase() + summary.slice(1)}</bdi> <span class="muted">{detail}</span>
          </p>
          <Button onClick={() => act(() => host.call("takeBack", { corpus, step }))}>Take back</Button>
        </div>
      ))}
      {history.more > 0 && (
        <p class="muted">And {history.more.toLocaleString("en")} earlier steps. Search to find them.</p>
      )}
      {history.steps.length === 0 && <Empty title={search ? "No step matches" : "Nothing has been decided yet"} />}
    </div>
  );
}
