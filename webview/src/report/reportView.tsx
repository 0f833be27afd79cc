import type { VNode } from "preact";
import type { DecodingName, Report } from "../../../server/src/protocol/report";
import { Notice } from "../shared/states";
import { Dropdown, type Choice } from "../shared/toolkit";
import { StudyView } from "./studyView";
import { TransferView } from "./transferView";
import "./report.css";

const decodings: readonly Choice<DecodingName>[] = [
  { value: "default", label: "Nestling's decoding" },
  { value: "paper", label: "The paper's decoding" },
];

export function ReportView({ report: { studies, transfer, warnings } }: { report: Report }): VNode {
  return (
    <div class="stack">
      {warnings.map((warning) => (
        <Notice tone="warning">{warning}</Notice>
      ))}
      {transfer && <TransferView transfer={transfer} />}
      {studies.length > 1 && (
        <Notice>
          These runs were scored on {studies.length} different sets of labels, so each set is shown apart.
        </Notice>
      )}
      {studies.map((study) => (
        <StudyView key={study.projected[0]!.directory} study={study} />
      ))}
    </div>
  );
}

export function DecodingChoice(props: { value: DecodingName; onChange: (value: DecodingName) => void }): VNode {
  return <Dropdown label="Decoding" choices={decodings} {...props} />;
}
