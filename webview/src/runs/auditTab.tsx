import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { AuditQuestion, AuditSheet, RunList, RunRow } from "../../../server/src/protocol/runsPanel";
import { counted } from "../../../server/src/protocol/runsPanelText";
import { fileName } from "../report/format";
import { Busy, Empty, Notice } from "../shared/states";
import { Button, Dropdown } from "../shared/toolkit";
import { useAnswer } from "../shared/useAnswer";
import { AuditCard } from "./auditCard";
import { directoriesOf, isScored } from "./batches";
import { host, type Navigation } from "./host";
import { NothingFinished } from "./reportTab";

const DRAW = 100;

export function AuditTab({ list, view, go, act }: Navigation & { list: RunList }): VNode {
  const corpusOf = ({ settings: { train, dev, test } }: RunRow): string => JSON.stringify([train, dev, test]);
  const scored = list.runs.filter(isScored);
  const run = scored.find(({ directory }) => directory === view.audited) ?? scored[0];
  if (!run) return <NothingFinished runs={list.runs} go={go} subject="An audit" />;

  const peers = scored.filter((other) => corpusOf(other) === corpusOf(run));
  const onePerCorpus = [...new Map([...scored, run].map((each) => [corpusOf(each), each])).values()];
  const choices = onePerCorpus.map(({ directory, settings }) => ({
    value: directory,
    label: settings.train.map(fileName).join(", "),
  }));
  const showEstimates = (): void => go({ tab: "report", reported: directoriesOf(peers) });
  return (
    <>
      {choices.length > 1 && (
        <div class="row">
          <Dropdown
            label="Corpus to audit"
            value={run.directory}
            choices={choices}
            onChange={(audited) => go({ audited })}
          />
        </div>
      )}
      <CorpusAudit key={corpusOf(run)} directory={run.directory} act={act} showEstimates={showEstimates} />
    </>
  );
}

interface AuditProps {
  readonly directory: string;
  readonly act: Navigation["act"];
  readonly showEstimates: () => void;
}

function CorpusAudit({ directory, act, showEstimates }: AuditProps): VNode {
  const stored = useAnswer(null, () => host.call("audit", { directory }));
  const [changed, setSheet] = useState<AuditSheet>();
  const [revisited, revisit] = useState<number>();
  const [drawing, setDrawing] = useState(false);
  const sheet = changed ?? stored.value;
  if (stored.failure) return <Notice tone="error">{stored.failure}</Notice>;
  if (!sheet || drawing) return <Busy>Reading the corpus</Busy>;

  const { items, types } = sheet;
  const draw = (): void => {
    setDrawing(true);
    act(
      host
        .call("drawAudit", { directory, count: DRAW })
        .then(setSheet)
        .finally(() => setDrawing(false)),
    );
  };
  if (items.length === 0) return <Invitation draw={draw} />;

  const answered = items.filter(({ inner }) => inner).length;
  const position = revisited ?? items.findIndex(({ inner }) => !inner);
  const question = items[position];
  if (!question) {
    return (
      <Empty title={`${counted(answered, "entity", "entities")} audited`}>
        <p>Every run on this corpus now gets its within scores from them. Four times as many halve the intervals.</p>
        <div class="row">
          <Button look="primary" onClick={showEstimates}>
            See the estimates
          </Button>
          <Button onClick={draw}>Draw {DRAW} more</Button>
          <Button onClick={() => revisit(items.length - 1)}>Look back</Button>
        </div>
      </Empty>
    );
  }

  const answer = async (inner: AuditQuestion["inner"] & object): Promise<void> => {
    await host.call("answerAudit", { directory, key: question.key, inner });
    setSheet({ types, items: items.with(position, { ...question, inner }) });
    revisit(items[position + 1]?.inner ? position + 1 : undefined);
  };
  return (
    <>
      <div class="row">
        <h2 class="grow">
          Entity {position + 1} of {items.length}
        </h2>
        <Button look="quiet" onClick={showEstimates}>
          See the estimates
        </Button>
      </div>
      <progress aria-label="Audited entities" value={answered} max={items.length} />
      <p>Mark every entity inside this {question.outer.type}, as your guidelines would have it.</p>
      <AuditCard
        key={question.key}
        question={question}
        types={types}
        onAnswer={(inner) => act(answer(inner))}
        onBack={position > 0 ? () => revisit(position - 1) : undefined}
      />
      <p class="muted keys">
        <kbd>←</kbd> <kbd>→</kbd> move · <kbd>Shift</kbd> extends · a type's number or first letter marks ·{" "}
        <kbd>Backspace</kbd> unmarks. Each answer is saved at once.
      </p>
    </>
  );
}

function Invitation({ draw }: { draw: () => void }): VNode {
  return (
    <Empty title="Measure what flat labels cannot">
      <p>
        Flat labels do not say which inner entities are right. Mark everything inside {DRAW} entities drawn at random,
        without seeing any suggestion, and every run gets estimated within scores with 95% intervals.
      </p>
      <p>The drawn entities stay out of later training and get no suggestions. Your corpus is not changed.</p>
      <Button look="primary" onClick={draw}>
        Draw {DRAW} entities
      </Button>
    </Empty>
  );
}
