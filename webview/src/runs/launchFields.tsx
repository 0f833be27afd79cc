import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { deviceNames } from "../../../server/src/protocol/devices";
import { schemeTitles } from "../../../server/src/protocol/report";
import { headNames } from "../../../server/src/protocol/runs";
import type { LaunchOptions, PresetChoice } from "../../../server/src/protocol/runsPanel";
import { headTitles } from "../report/format";
import { Checkbox, Dropdown, TextField, type Choice } from "../shared/toolkit";
import type { Navigation } from "./host";
import { presetFields, type DraftProblems, type LaunchDraft } from "./launchDraft";

export interface Form {
  readonly draft: LaunchDraft;
  readonly problems: DraftProblems;
  readonly options: LaunchOptions;
  readonly edit: (change: Partial<LaunchDraft>) => void;
  readonly act: Navigation["act"];
}

const schemes: readonly (Choice<LaunchDraft["scheme"]> & { hint: string })[] = [
  {
    value: "full-ignoring",
    label: `${schemeTitles["full-ignoring"]} (γ = 0)`,
    hint: "Spans inside entities are never trained on. It finds the most.",
  },
  {
    value: "sampling",
    label: schemeTitles.sampling,
    hint: "A share γ of the spans inside entities is trained as negatives.",
  },
  {
    value: "full-negative",
    label: `${schemeTitles["full-negative"]} (γ = 1)`,
    hint: "Ordinary training, which learns to find nothing inside. A baseline.",
  },
  { value: "gold", label: schemeTitles.gold, hint: "For a corpus whose inner labels are complete. An upper bound." },
  { value: "sweep", label: "Sweep over γ", hint: "One run for each value and seed, drawn as a curve." },
];

/** For corpora that differ in their types or topics. Most launches need none of it, so it starts folded. */
export function MixFields(form: Form): VNode {
  const { devTopic, rename, types, dev } = form.draft;
  const [startsOpen] = useState(devTopic + rename + types !== "");
  return (
    <details class="mix" open={startsOpen}>
      <summary>Tagsets and topics</summary>
      <fieldset>
        <Typed form={form} name="rename" title="Rename" placeholder="PERSON=PER, GPE=LOC" />
        <Typed
          form={form}
          name="types"
          title="Target types"
          placeholder="All"
          hint="Others are trained on, but neither predicted nor scored."
        />
        {dev.length === 0 && (
          <Typed
            form={form}
            name="devTopic"
            title="Dev topic"
            hint="The BSNLP documents on this topic become the dev split."
          />
        )}
      </fieldset>
    </details>
  );
}

export function ModelFields(form: Form): VNode {
  const { draft, options, edit } = form;
  const preset = presetOf(form);
  const presets = options.presets.map(({ name }) => ({ value: name, label: name }));
  const heads = headNames.map((value) => ({ value, label: headTitles[value] }));
  const choose = (name: string): void => edit(presetFields(options.presets.find((each) => each.name === name)!));
  return (
    <fieldset>
      <legend>Model</legend>
      <Field title="Preset" hint={preset.description}>
        <Dropdown label="Preset" value={draft.preset} choices={presets} onChange={choose} />
      </Field>
      <Typed
        form={form}
        name="encoder"
        title="Encoder"
        placeholder={preset.encoder}
        hint="A name on the Hugging Face hub, or a folder."
      />
      <Field title="Head">
        <Dropdown label="Head" value={draft.head} choices={heads} onChange={(head) => edit({ head })} />
      </Field>
    </fieldset>
  );
}

export function TrainingFields(form: Form): VNode {
  const { draft, edit } = form;
  const devices = deviceNames.map((value) => ({ value, label: value }));
  return (
    <fieldset>
      <legend>Training</legend>
      {draft.head !== "crf" && <SchemeFields {...form} />}
      <Typed form={form} name="seeds" title="Seeds" hint="With several, the report gives the mean and deviation." />
      <Typed form={form} name="epochs" title="Epochs" placeholder="As many as suit the corpus" />
      <Field title="Device">
        <Dropdown label="Device" value={draft.device} choices={devices} onChange={(device) => edit({ device })} />
      </Field>
    </fieldset>
  );
}

function SchemeFields(form: Form): VNode {
  const { draft, edit } = form;
  return (
    <>
      <Field title="Scheme" hint={schemes.find(({ value }) => value === draft.scheme)?.hint}>
        <Dropdown label="Scheme" value={draft.scheme} choices={schemes} onChange={(scheme) => edit({ scheme })} />
      </Field>
      {draft.scheme === "sampling" && <Typed form={form} name="gamma" title="γ" />}
      {draft.scheme === "sweep" && <Typed form={form} name="gammas" title="Values of γ" />}
      {draft.scheme !== "gold" && (
        <Field title="Inner labels">
          <Checkbox checked={draft.keepInner} onChange={(keepInner) => edit({ keepInner })}>
            Learn from those there are, and my decisions
          </Checkbox>
        </Field>
      )}
    </>
  );
}

function presetOf({ draft, options: { presets } }: Form): PresetChoice {
  return presets.find(({ name }) => name === draft.preset) ?? presets[0]!;
}

interface TypedProps {
  readonly form: Form;
  readonly name: "devTopic" | "rename" | "types" | "encoder" | "gamma" | "gammas" | "seeds" | "epochs";
  readonly title: string;
  readonly placeholder?: string;
  readonly hint?: string;
}

function Typed({ form: { draft, problems, edit }, name, title, placeholder, hint }: TypedProps): VNode {
  const problem = problems[name];
  return (
    <Field title={title} hint={hint} problem={problem}>
      <TextField
        label={title}
        value={draft[name]}
        placeholder={placeholder}
        invalid={problem !== undefined}
        onInput={(text) => edit({ [name]: text })}
      />
    </Field>
  );
}

interface FieldProps {
  readonly title: string;
  readonly hint?: string;
  readonly problem?: string;
  readonly children: ComponentChildren;
}

function Field({ title, hint, problem, children }: FieldProps): VNode {
  return (
    <div class="field" role="group" aria-label={title}>
      <span class="title">{title}</span>
      <div>
        {children}
        {problem ? (
          <p class="hint problem" role="alert">
            {problem}
          </p>
        ) : (
          hint && <p class="hint muted">{hint}</p>
        )}
      </div>
    </div>
  );
}
