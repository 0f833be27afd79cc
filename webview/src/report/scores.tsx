import type { ComponentChildren, VNode } from "preact";
import { withinOf, type Figures, type ScoreTable } from "../../../server/src/protocol/report";
import { DataTable, Section } from "./dataTable";
import { percent, spreadText } from "./format";
import { scoresTable } from "./tables";

interface ScoresProps {
  readonly scores: ScoreTable;
  readonly about?: ComponentChildren;
  /** What stands between the headline and the table. */
  readonly children?: ComponentChildren;
}

/** The three F1 scores with what their names mean, then precision, recall and counts. */
export function Scores({ scores, about, children }: ScoresProps): VNode {
  const table = scoresTable(scores);
  return (
    <Section title="Scores" about={about} table={table}>
      <div class="headlines">
        <Headline part="within" title="Within F1" figures={withinOf(scores)}>
          Entities inside a labelled one, as <i>Norway</i> is in <i>Bank of Norway</i>. Flat labels leave them out.
        </Headline>
        <Headline part="out" title="Out F1" figures={scores.out}>
          All other entities: the outermost ones, which flat labels do hold.
        </Headline>
        <Headline part="overall" title="Overall F1" figures={scores.overall}>
          Both together. Finding more inner entities usually costs some of it.
        </Headline>
      </div>
      {children}
      <DataTable label="Precision, recall and F1" table={table} />
    </Section>
  );
}

interface HeadlineProps {
  readonly part: string;
  readonly title: string;
  readonly figures: Figures | undefined;
  readonly children: ComponentChildren;
}

function Headline({ part, title, figures, children }: HeadlineProps): VNode {
  return (
    <div class="headline" data-part={part}>
      <h3>{figures?.f1.interval ? `${title}, estimated` : title}</h3>
      {figures ? (
        <p class="value">
          <strong>{percent(figures.f1.value)}</strong> <span class="spread">{spreadText(figures.f1)}</span>
        </p>
      ) : (
        <p class="value unknown">Needs inner labels</p>
      )}
      <p class="muted meaning">{children}</p>
    </div>
  );
}
