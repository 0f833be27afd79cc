import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Queue } from "../../../server/src/protocol/reviewPanel";
import { counted } from "../../../server/src/protocol/runsPanelText";
import { Busy, Empty, Notice } from "../shared/states";
import { Button } from "../shared/toolkit";
import { host } from "./host";
import { Key, useKeys } from "./keys";
import { LedgerView } from "./ledgerView";
import { QueueView } from "./queueView";
import { Session, type SessionState } from "./session";

export function App(): VNode {
  const [, redraw] = useState<SessionState>();
  const [session] = useState(() => new Session(host.call, redraw));
  const [showsLedger, setShowsLedger] = useState(false);
  useEffect(() => {
    void session.open();
    return host.listen((event) => void (event.kind === "opened" ? session.open(event.path) : session.refresh()));
  }, []);
  useKeys({ d: () => setShowsLedger(!showsLedger), u: () => void session.undo() });

  const { queue, message, busy } = session.state;
  if (!queue) {
    return message && !busy ? (
      <Empty title="Nothing to review">
        <p role="alert">{message.text}</p>
        <Button onClick={() => void session.open()}>Try again</Button>
      </Empty>
    ) : (
      <Busy>Reading the corpus…</Busy>
    );
  }
  return (
    <main class="stack review" aria-busy={busy}>
      <header class="row">
        <h1 class="grow">{queue.name}</h1>
        <Key name="D" onPress={() => setShowsLedger(!showsLedger)}>
          {showsLedger ? "Back to the queue" : "Decisions and rules"}
        </Key>
      </header>
      <Progress queue={queue} />
      {queue.counts.disagreements > 0 && !showsLedger && (
        <Notice tone="warning">
          <span>Merged decisions disagree on {counted(queue.counts.disagreements, "span")}.</span>
          <Button onClick={() => setShowsLedger(true)}>Show</Button>
        </Notice>
      )}
      {showsLedger ? <LedgerView session={session} /> : <QueueView session={session} queue={queue} />}
      <Status session={session} queue={queue} />
    </main>
  );
}

function Progress({ queue: { counts, model } }: { queue: Queue }): VNode {
  const { accepted, rejected, left, groups } = counts;
  const number = (count: number): string => count.toLocaleString("en");
  return (
    <div class="progress">
      <div class="bar" aria-hidden="true">
        <span class="accepted" style={{ flexGrow: accepted }} />
        <span class="rejected" style={{ flexGrow: rejected }} />
        <span style={{ flexGrow: left }} />
      </div>
      <p class="row muted">
        <span class="grow tally">
          {number(accepted)} accepted · {number(rejected)} rejected · {number(left)} left in {counted(groups, "group")}
        </span>
        {!model
          ? "Ranked by the corpus's own labels"
          : model.read < model.sentences
            ? `${model.name} has read ${number(model.read)} of ${counted(model.sentences, "sentence")}`
            : `Ranked with ${model.name}`}
      </p>
    </div>
  );
}

/** Always there, so that nothing jumps when the first message comes. */
function Status({ session, queue: { unsaved } }: { session: Session; queue: Queue }): VNode {
  const { message } = session.state;
  const save = (): void => void session.call("saveFiles", { paths: unsaved }).catch((error) => session.report(error));
  return (
    <footer class={`row status ${message?.failed ? "failed" : ""}`}>
      <span class="grow" role={message?.failed ? "alert" : "status"}>
        {message?.text}
      </span>
      {unsaved.length > 0 && (
        <Button look="quiet" onClick={save}>{`Save ${counted(unsaved.length, "open file")}`}</Button>
      )}
      <Key name="U" onPress={() => void session.undo()}>
        Undo
      </Key>
    </footer>
  );
}
