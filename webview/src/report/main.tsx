import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { DecodingName, ReportPage } from "../../../server/src/protocol/report";
import { mount } from "../shared/mount";
import { ActionsContext, type ReportActions } from "./actions";
import { DecodingChoice, ReportView } from "./reportView";
import "./standalone.css";

const page = JSON.parse(document.getElementById("data")!.textContent) as ReportPage;

const actions: ReportActions = {
  copy: (text) => void navigator.clipboard.writeText(text),
  save(name, text) {
    const href = URL.createObjectURL(new Blob([text]));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    URL.revokeObjectURL(href);
  },
  projection: (directory) => Promise.resolve(page.projections[directory] ?? []),
};

/** The page that `nestling report` writes: the panel's report, with its data inside. */
function SavedReport(): VNode {
  const [decoding, setDecoding] = useState<DecodingName>(page.decoding ?? "default");
  return (
    <ActionsContext.Provider value={actions}>
      <main class="stack">
        <div class="row masthead">
          <span class="grow muted">Nestling report</span>
          <DecodingChoice value={decoding} onChange={setDecoding} />
        </div>
        <ReportView report={page.reports.find((report) => report.decoding === decoding)!} />
      </main>
    </ActionsContext.Provider>
  );
}

const dark = matchMedia("(prefers-color-scheme: dark)");
dark.onchange = () => document.body.classList.toggle("vscode-dark", dark.matches);
document.body.classList.toggle("vscode-dark", dark.matches);
mount(<SavedReport />);
