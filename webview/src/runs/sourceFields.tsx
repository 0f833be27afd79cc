import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { CorpusChoice } from "../../../server/src/protocol/runsPanel";
import { DataTable } from "../report/dataTable";
import { Busy, Notice } from "../shared/states";
import { Button, Checkbox } from "../shared/toolkit";
import { useAnswer } from "../shared/useAnswer";
import { host } from "./host";
import type { Form } from "./launchFields";
import { isTicked, sourcesOf, splitNames, tick } from "./sources";

const splitTitles = { train: "Train", dev: "Dev", test: "Test" };

/** Any mix of corpora, languages and formats, by ticking. */
export function SourceFields(form: Form): VNode {
  const { draft, options, edit, act } = form;
  const sources = sourcesOf(options, draft);
  const add = async (): Promise<void> =>
    edit(tick(draft, "train", await host.call("pickPaths", { title: "Add files or folders" }), true));
  const hints = [
    draft.dev.length === 0 &&
      !draft.devTopic &&
      "With no dev split, some training documents are held out to choose the epoch.",
    draft.test.length === 0 && "With no test split, the report is on dev.",
  ];
  return (
    <fieldset>
      <legend>Data</legend>
      {sources.length > 0 && (
        <div class="table sources">
          <table>
            <thead>
              <tr>
                <th scope="col">Source</th>
                {splitNames.map((split) => (
                  <th scope="col" class="tick">
                    {splitTitles[split]}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {sources.map((source) => (
                <SourceRow key={source.name} source={source} form={form} />
              ))}
            </tbody>
          </table>
        </div>
      )}
      <div class="row">
        <Button onClick={() => act(add())}>Add files…</Button>
        <p class="hint muted">{hints.filter(Boolean).join(" ")}</p>
      </div>
      {draft.train.length > 0 && <ProfileDetails paths={draft.train} />}
    </fieldset>
  );
}

function SourceRow({ source, form: { draft, edit } }: { source: CorpusChoice; form: Form }): VNode {
  return (
    <tr>
      <th scope="row" title={source.name}>
        {source.name.split(/[\\/]/).slice(-4).join("/")}
      </th>
      {splitNames.map((split) => (
        <td class="tick" title={source[split].join("\n")}>
          {source[split].length > 0 && (
            <Checkbox
              label={`${splitTitles[split]}: ${source.name}`}
              checked={isTicked(source, split, draft)}
              onChange={(on) => edit(tick(draft, split, source[split], on))}
            />
          )}
        </td>
      ))}
    </tr>
  );
}

function ProfileDetails({ paths }: { paths: readonly string[] }): VNode {
  const [open, setOpen] = useState(false);
  return (
    <details class="profile" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>Profile of the training data</summary>
      {open && <Profile paths={paths} />}
    </details>
  );
}

function Profile({ paths }: { paths: readonly string[] }): VNode {
  const { value, failure, waiting } = useAnswer({ paths }, (question) => host.call("profile", question));
  if (failure) return <Notice tone="error">{failure}</Notice>;
  if (!value) return <Busy>Reading the corpus</Busy>;
  const sources = {
    columns: ["Source", "Documents", "Tokens", "Entities"],
    rows: value.sources.map(({ source, documents, tokens, entities }) => [source, documents, tokens, entities]),
  };
  const mentions = {
    columns: ["Type", "Mentions", "Distinct", "Ratio"],
    rows: value.mentions.map(({ type, total, distinct, ratio }) => [type, total, distinct, ratio]),
  };
  return (
    <div class="charts answer" aria-busy={waiting}>
      <DataTable label="Size of each source" table={sources} />
      <div>
        <DataTable label="Mentions of each type" table={mentions} />
        <p class="hint muted">A type with a high ratio of mentions to distinct ones can be learnt by heart.</p>
      </div>
    </div>
  );
}
