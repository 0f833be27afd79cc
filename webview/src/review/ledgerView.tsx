import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import type { DecisionRow, Outcome, Verdict } from "../../../server/src/protocol/reviewPanel";
import { counted } from "../../../server/src/protocol/runsPanelText";
import { Busy, Notice } from "../shared/states";
import { Button, TextField } from "../shared/toolkit";
import { useAnswer } from "../shared/useAnswer";
import { Passage } from "./mentionList";
import type { Session } from "./session";

/** Why something is not in the queue, and the way to take each reason back. */
export function LedgerView({ session }: { session: Session }): VNode {
  const [search, setSearch] = useState("");
  const { revision, bookmark } = session.state;
  const { corpus } = bookmark;
  const { value: ledger, failure } = useAnswer({ corpus, search, revision }, () =>
    session.call("ledger", { corpus, search }),
  );
  if (failure) return <Notice tone="error">{failure}</Notice>;
  if (!ledger) return <Busy>Reading the decisions…</Busy>;

  const doing = (action: () => Promise<Outcome>) => (): void => void session.act(action, { stay: true });
  const settle = ({ example }: DecisionRow, verdict: Verdict["verdict"]): (() => void) =>
    doing(() => session.call("decide", { verdicts: [{ ...example!.target, verdict }] }));
  return (
    <div class="stack ledger">
      {ledger.problems.map((problem) => (
        <Notice key={problem} tone="warning">
          {problem}
        </Notice>
      ))}
      {ledger.disagreements.length > 0 && (
        <section>
          <h2>Disagreements</h2>
          <p class="muted">Neither side counts until someone decides again. A label in the corpus stays meanwhile.</p>
          {ledger.disagreements.map((row) => (
            <Row key={row.ids[0]} row={row}>
              <Button onClick={settle(row, "accept")}>{`Accept ${row.example!.target.entity.type}`}</Button>
              <Button onClick={settle(row, "reject")}>Reject</Button>
            </Row>
          ))}
        </section>
      )}
      <section>
        <h2>Rules</h2>
        {ledger.rules.length === 0 && <p class="muted">None. Press X on a group to rule out its nesting for good.</p>}
        {ledger.rules.map(({ rule, text, affects }) => {
          const detail = `${rule.action === "drop" ? "hides" : "retypes"} ${counted(affects, "suggestion")}`;
          return (
            <Row key={text} row={{ ids: [], summary: text, detail }}>
              <Button
                label={`Remove the rule ${text}`}
                onClick={doing(() => session.call("removeRule", { corpus, rule }))}
              >
                Remove
              </Button>
            </Row>
          );
        })}
        {ledger.audited > 0 && (
          <p class="muted">The audit hides {counted(ledger.audited, "suggestion")} inside its entities.</p>
        )}
      </section>
      <section>
        <div class="row">
          <h2 class="grow">Decisions</h2>
          <TextField
            label="Search the decisions"
            placeholder="Text, type, file or author"
            value={search}
            onInput={setSearch}
          />
        </div>
        {ledger.decisions.length === 0 && <p class="muted">{search ? "None matches." : "None yet."}</p>}
        {ledger.decisions.map((row) => (
          <Row key={row.ids[0]} row={row}>
            <Button
              label={`Take back: ${row.summary}`}
              onClick={doing(() => session.call("takeBack", { corpus, ids: row.ids }))}
            >
              Take back
            </Button>
          </Row>
        ))}
        {ledger.more > 0 && <p class="muted">Search to find the {counted(ledger.more, "earlier one")}.</p>}
      </section>
    </div>
  );
}

function Row({
  row: { summary, detail, example },
  children,
}: {
  row: DecisionRow;
  children: ComponentChildren;
}): VNode {
  return (
    <div class="entry">
      <div class="grow">
        <p>
          <b>{summary}</b> <span class="muted">{detail}</span>
        </p>
        {example && <Passage excerpt={example.excerpt} entity={example.target.entity} />}
      </div>
      {children}
    </div>
  );
}
