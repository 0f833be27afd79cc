import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Launch, LaunchOptions, LaunchPlan, RunList } from "../../../server/src/protocol/runsPanel";
import { counted, downloadSize, duration } from "../../../server/src/protocol/runsPanelText";
import { Busy, Empty, Notice } from "../shared/states";
import { Button } from "../shared/toolkit";
import { useAnswer } from "../shared/useAnswer";
import { host, type Navigation } from "./host";
import { firstDraft, presetFields, readDraft, type LaunchDraft } from "./launchDraft";
import { MixFields, ModelFields, TrainingFields } from "./launchFields";
import { SourceFields } from "./sourceFields";

export function LaunchTab({ list: { obstacle }, ...navigation }: Navigation & { list: RunList }): VNode {
  const { value: options, failure } = useAnswer(obstacle ?? null, () => host.call("launchOptions", {}));
  if (obstacle) {
    return (
      <Empty title="Nothing can be trained here yet">
        <p>{obstacle}</p>
      </Empty>
    );
  }
  if (failure) return <Notice tone="error">{failure}</Notice>;
  return options ? <LaunchForm options={options} {...navigation} /> : <Busy>Reading nestling.json</Busy>;
}

function LaunchForm({ options, view, go, act }: Navigation & { options: LaunchOptions }): VNode {
  const draft = { ...firstDraft(options), ...view.draft };
  const { launch, problems } = readDraft(draft);
  const edit = (change: Partial<LaunchDraft>): void => go({ draft: { ...draft, ...change } });
  const form = { draft, problems, options, edit, act };

  const plan = useAnswer(launch ?? null, async (launch) => launch && host.call("plan", launch));
  const [starting, setStarting] = useState(false);
  const start = async (launch: Launch): Promise<void> => {
    setStarting(true);
    const { directories } = await host.call("launch", launch).finally(() => setStarting(false));
    if (directories.length > 0) go({ tab: "runs", reported: directories });
  };
  const proposed = options.presets.find(({ name }) => name === plan.value?.suitedPreset && name !== draft.preset);
  const ready = launch && !plan.failure && !starting;
  return (
    <div class="launch">
      <SourceFields {...form} />
      <MixFields {...form} />
      <ModelFields {...form} />
      <TrainingFields {...form} />
      <footer class="stack">
        {plan.failure && <Notice tone="error">{plan.failure}</Notice>}
        {plan.value?.notes.map((note) => (
          <Notice tone="warning">{note}</Notice>
        ))}
        {proposed && (
          <div class="row">
            <p class="grow muted">
              The preset {proposed.name} suits this corpus and machine. {proposed.description}
            </p>
            <Button onClick={() => edit(presetFields(proposed))}>Use {proposed.name}</Button>
          </div>
        )}
        <div class="row">
          <Button look="primary" disabled={!ready} onClick={() => act(start(launch!))}>
            Start training
          </Button>
          <p class="grow plan" role="status">
            {launch ? (
              plan.value ? (
                <Cost plan={plan.value} gammas={launch.gammas} />
              ) : (
                plan.waiting && "Reading the corpus…"
              )
            ) : (
              Object.values(problems)[0]
            )}
          </p>
        </div>
      </footer>
    </div>
  );
}

function Cost({ plan, gammas = [] }: { plan: LaunchPlan; gammas?: readonly number[] }): VNode {
  const { runs, sentences, epochs, seconds, downloadBytes } = plan;
  return (
    <>
      <strong>
        {counted(runs, "run")}, about {duration(seconds)}, {downloadSize(downloadBytes)}.
      </strong>{" "}
      <span class="muted">
        {gammas.length > 1 && `γ = ${gammas.join(", ")}. `}
        {counted(epochs, "epoch")} over {counted(sentences, "sentence")}. Training goes on if you close the editor.
      </span>
    </>
  );
}
