import type { VNode } from "preact";
import type { FileEvaluation } from "../../../server/src/protocol/report";
import { counted } from "../../../server/src/protocol/runsPanelText";
import { sourceName } from "../../../server/src/protocol/sourceNames";
import { ErrorBrowser } from "../report/errorBrowser";
import { Scores } from "../report/scores";
import { Types } from "../report/studyView";
import { Busy, Empty, Notice } from "../shared/states";
import { Button } from "../shared/toolkit";
import { useAnswer } from "../shared/useAnswer";
import { host, type Navigation, type View } from "./host";

export function EvaluationTab({ view: { evaluated }, go }: Navigation): VNode {
  if (evaluated)
    return <Evaluation question={evaluated} again={() => go({ evaluated: { ...evaluated, askedAt: Date.now() } })} />;
  return (
    <Empty title="No file evaluated yet">
      <p>
        Open an annotated file and run <b>Nestling: Evaluate this file</b>. It scores the active model, or another
        annotation of the same text, against that file's labels.
      </p>
    </Empty>
  );
}

function Evaluation({ question, again }: { question: NonNullable<View["evaluated"]>; again: () => void }): VNode {
  const { value, failure, waiting } = useAnswer(question, ({ path, against }) =>
    host.call("evaluateFile", { path, against }),
  );
  if (waiting) return <Busy>Evaluating {sourceName(question.path)}</Busy>;
  const button = <Button onClick={again}>Evaluate again</Button>;
  if (value) return <Result evaluation={value} button={button} />;
  return (
    <Notice tone="error">
      <p>{failure}</p>
      {button}
    </Notice>
  );
}

function Result({ evaluation, button }: { evaluation: FileEvaluation; button: VNode }): VNode {
  const { file, against, sentences, scores, types, errors, warnings } = evaluation;
  return (
    <article class="study">
      <header class="row">
        <div class="grow">
          <h1>{file}</h1>
          <p class="muted">
            The entities of {against}, scored against this file's labels ({counted(sentences, "sentence")}).
          </p>
        </div>
        {button}
      </header>
      <Scores scores={scores}>
        {warnings.map((warning) => (
          <Notice tone="warning">{warning}</Notice>
        ))}
      </Scores>
      {scores.within && <Types types={types} />}
      <ErrorBrowser errors={errors} about={`Where ${against} departs from this file, by kind.`} />
    </article>
  );
}
