import type { VNode } from "preact";
import { FEWEST_AUDITED, type Study, type TypeTable } from "../../../server/src/protocol/report";
import { counted } from "../../../server/src/protocol/runsPanelText";
import { sourceName } from "../../../server/src/protocol/sourceNames";
import { Notice } from "../shared/states";
import { Button } from "../shared/toolkit";
import { useActions } from "./actions";
import { Chart } from "./chart";
import { gammaCurve, plane, thresholdCurve } from "./curves";
import { DataTable, Section } from "./dataTable";
import { ErrorBrowser } from "./errorBrowser";
import { Scores } from "./scores";
import { SpanMaps } from "./spanMap";
import { comparisonTable, schemeTable, typeTable } from "./tables";

/** Below this many inner entities, one of them moves recall by more than two points. */
const FEW_INNER = 50;

export function StudyView({ study }: { study: Study }): VNode {
  const { configurations, scoredOn, trainedOn } = study;
  const featured = configurations[study.featured]!;
  const runs = configurations.flatMap(({ runs }) => runs);
  const run = featured.runs[0]!;
  const names = (paths: readonly string[]): string => paths.map((path) => sourceName(path, paths)).join(", ");
  const split =
    scoredOn.files.length > 0 ? `${scoredOn.split} split, ${names(scoredOn.files)}` : "part that was held out";
  const about = [
    configurations.length > 1 && `The best configuration on dev, ${featured.label}.`,
    featured.runs.length > 1 && `Mean ± standard deviation over ${featured.runs.length} seeds.`,
  ];
  return (
    <article class="study">
      <header>
        <h1>{runs.length === 1 ? run.name : `${counted(runs.length, "run")} compared`}</h1>
        <p class="muted">
          Trained on {names(trainedOn)}
          {configurations.length === 1 && ` with ${featured.label}`}. Scored on the {split} (
          {counted(scoredOn.sentences, "sentence")}).
        </p>
      </header>
      <Scores scores={featured.scores} about={about.filter(Boolean).join(" ")}>
        <Basis study={study} />
      </Scores>
      {study.basis !== "none" && <Curves study={study} />}
      {configurations.length > 1 && <Comparison study={study} />}
      {study.schemes.length > (study.basis === "none" ? 1 : 0) && <Schemes study={study} />}
      {study.basis !== "none" && <Types types={study.types} />}
      <SpanMaps runs={study.projected} />
      <ErrorBrowser errors={study.errors} about={`What ${run.name} gets wrong, by kind.`} />
    </article>
  );
}

/** Says how far the within figures can be trusted, and what would make them better. */
function Basis({ study: { basis, keepsInner, audit, configurations, featured } }: { study: Study }): VNode | null {
  const openAudit = useActions().audit;
  const { scores, runs } = configurations[featured]!;
  const button = (text: string): VNode | undefined =>
    openAudit && (
      <Button look={basis === "none" ? "primary" : "secondary"} onClick={() => openAudit(runs[0]!.directory)}>
        {text}
      </Button>
    );
  if (basis === "none") {
    const needs = audit.answered < FEWEST_AUDITED ? `at least ${FEWEST_AUDITED} answers` : "an inner entity among them";
    return (
      <Notice>
        <p>
          These labels are flat, so nothing says which inner entities are right.{" "}
          {audit.answered === 0
            ? "Answer about 100 blind cards, and every run gets an estimate."
            : `There ${audit.answered === 1 ? "is" : "are"} ${counted(audit.answered, "blind answer")}; an estimate needs ${needs}.`}
        </p>
        {button("Answer blind cards")}
      </Notice>
    );
  }
  if (basis === "audit") {
    return (
      <Notice>
        <p>
          Within scores are estimated from {audit.answered} blind cards, with 95% intervals in brackets.
          {audit.fromTraining > 0 &&
            ` ${audit.fromTraining} come from the training files, whose outer labels the run has seen.`}
        </p>
        {button("Answer more")}
      </Notice>
    );
  }
  const { gold } = scores.within!;
  if (gold >= FEW_INNER && !keepsInner) return null;
  return (
    <Notice tone="warning">
      <p>
        {gold < FEW_INNER &&
          `The labels hold only ${counted(gold, "inner entity", "inner entities")}, so the within scores are rough. `}
        An inner entity that has no label counts as a false one. If the inner labels are partial, use blind cards
        instead.
      </p>
      {button("Answer blind cards")}
    </Notice>
  );
}

function Curves({ study }: { study: Study }): VNode {
  const { sweeps, thresholds, defaultThreshold, basis } = study;
  const run = study.configurations[study.featured]!.runs[0]!;
  const bars = basis === "audit" ? "Bars are 95% intervals." : "Bars are standard deviations over seeds.";
  const named = (title: string, label: string): string => (sweeps.length > 1 ? `${title}: ${label}` : title);
  return (
    <Section
      title="Within precision against recall"
      about={`${sweeps.length > 0 ? "Raising γ or the threshold" : "Raising the threshold"} gives up recall for precision, up to a point: an outer entity that was cut short always counts as a false inner one.`}
    >
      <div class="charts">
        {sweeps.map((sweep) => (
          <Chart
            label={named("Within scores against γ", sweep.label)}
            options={(width) => gammaCurve(sweep, width)}
            data={[sweep]}
            note={
              (basis === "audit" || sweep.points.some(({ seeds }) => seeds > 1) ? bars : "One seed each.") +
              (sweep.bestGamma === undefined ? " No γ is marked as best: that takes inner labels on dev." : "")
            }
          />
        ))}
        <Chart
          label="Within scores by threshold"
          options={(width) => thresholdCurve(thresholds, defaultThreshold, width)}
          data={[thresholds]}
          note={`One model, ${run.name}, with no retraining.`}
        />
        {(sweeps.length > 0 ? sweeps : [undefined]).map((sweep) => (
          <Chart
            label={named("The precision–recall plane", sweep?.label ?? "")}
            options={(width) => plane(sweep, thresholds, width)}
            data={[sweep, thresholds]}
            note="Up and to the right is better."
          />
        ))}
      </div>
    </Section>
  );
}

function Comparison({ study }: { study: Study }): VNode {
  const table = comparisonTable(study);
  return (
    <Section title="Configurations" table={table}>
      <DataTable label="Scores of each configuration" table={table} stressed={study.featured} />
    </Section>
  );
}

function Schemes({ study }: { study: Study }): VNode {
  const table = schemeTable(study);
  const about =
    study.rules.length > 0
      ? `F1 under the four schemes of Zhu et al., before and after these rules: ${study.rules.join("; ")}.`
      : "F1 under the four schemes of Zhu et al. Add rules to nestling.json to see the scores after them too.";
  return (
    <Section
      title="Schemes and post-processing"
      about={`${about} Only the paper's decoding compares with its table.`}
      table={table}
    >
      <DataTable label="F1 by scheme and head" table={table} />
    </Section>
  );
}

export function Types({ types }: { types: TypeTable }): VNode {
  const table = typeTable(types);
  const about =
    types.correlation !== undefined &&
    `The two columns correlate at ${types.correlation.toFixed(2)} (Pearson). Near 1, the same types are hard for both.`;
  return (
    <Section title="Within F1 by type" about={about} table={table}>
      <DataTable label="Within F1 of each type" table={table} />
    </Section>
  );
}
