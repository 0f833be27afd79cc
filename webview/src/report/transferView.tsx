import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { measureNames, type MeasureName, type Transfer } from "../../../server/src/protocol/report";
import { Dropdown, type Choice } from "../shared/toolkit";
import { DataTable, Section } from "./dataTable";
import { measureTitles } from "./format";
import { transferByLanguage, transferByType } from "./tables";

/** What each set of sources taught, in each test language. */
export function TransferView({ transfer }: { transfer: Transfer }): VNode {
  return (
    <article class="study">
      <ByLanguage transfer={transfer} />
      <ByType transfer={transfer} />
    </article>
  );
}

function ByLanguage({ transfer }: { transfer: Transfer }): VNode {
  const [measure, setMeasure] = useState<MeasureName>("f1");
  const [type, setType] = useState("");
  const table = transferByLanguage(transfer, measure, type);
  const measures = measureNames.map((value) => ({ value, label: measureTitles[value] }));
  const types = [{ value: "", label: "All types" }, ...transfer.types.map(choiceOf)];
  return (
    <Section title="Sources against test languages" about={metricText(transfer)} table={table}>
      <div class="row">
        <Dropdown label="Measure" value={measure} choices={measures} onChange={setMeasure} />
        <Dropdown label="Type" value={type} choices={types} onChange={setType} />
      </div>
      <DataTable label="Scores of each set of sources in each test language" table={table} />
    </Section>
  );
}

function ByType({ transfer }: { transfer: Transfer }): VNode {
  const [chosen, choose] = useState<string>();
  const titles = transfer.columns.map(({ title }) => title);
  // Where no run was tested in every language, the last column, of them all, is empty.
  const title =
    titles.find((title) => title === chosen) ??
    titles.findLast((_, column) => transferByType(transfer, column).rows.length > 0) ??
    titles[0]!;
  const table = transferByType(transfer, titles.indexOf(title));
  return (
    <Section title="Sources by type" about="In the test language that you choose." table={table}>
      <div class="row">
        <Dropdown label="Test language" value={title} choices={titles.map(choiceOf)} onChange={choose} />
      </div>
      <DataTable label="Precision, recall and F1 of each type" table={table} />
    </Section>
  );
}

function metricText({ columns }: Transfer): string {
  const strict = columns.filter(({ strict }) => strict).map(({ title }) => title);
  if (strict.length === 0)
    return "Only the outermost predictions count here, as in flat NER. Out F1 differs: it leaves aside a prediction that lies inside a labelled entity, and counts one that lies inside a wrong prediction.";
  if (strict.length === columns.length) return "BSNLP's strict metric, which counts each form once in a document.";
  return `BSNLP's strict metric for ${strict.join(", ")}. Elsewhere, outermost entities counted as spans.`;
}

function choiceOf(value: string): Choice<string> {
  return { value, label: value };
}
