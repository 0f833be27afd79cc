import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { counted } from "../../../server/src/protocol/runsPanelText";
import { Notice } from "../shared/states";
import { Button, Checkbox, TextField } from "../shared/toolkit";
import { host } from "./host";
import type { Session } from "./session";

/** Writes the corpus as a dataset to publish. */
export function ReleaseView({ session }: { session: Session }): VNode {
  const [options, setOptions] = useState({ out: "release", predicted: false, text: true });
  const { status, bookmark } = session;
  const write = (): void =>
    void session.run(async () => session.after(await host.call("release", { ...options, corpus: bookmark.corpus })));
  return (
    <div class="stack form">
      <p>
        A release is a folder with the splits as JSONL, each label's provenance, and a dataset card. Hugging Face
        datasets loads it as it is.
      </p>
      {status && !status.estimate && (
        <Notice tone="warning">Its quality has not been measured. About 200 blind cards under Measure do that.</Notice>
      )}
      {status && status.disputes > 0 && (
        <Notice tone="warning">The labels of {counted(status.disputes, "open dispute")} will be left out.</Notice>
      )}
      <TextField
        label="A new folder, from the project's root"
        value={options.out}
        onInput={(out) => setOptions({ ...options, out })}
      />
      <Checkbox checked={options.predicted} onChange={(predicted) => setOptions({ ...options, predicted })}>
        Add the suggestions that still stand, marked as predicted
      </Checkbox>
      <Checkbox checked={!options.text} onChange={(isLeftOut) => setOptions({ ...options, text: !isLeftOut })}>
        Leave out the text, which may not be passed on
      </Checkbox>
      <div>
        <Button look="primary" disabled={options.out.trim() === ""} onClick={write}>
          Write the release
        </Button>
      </div>
    </div>
  );
}
