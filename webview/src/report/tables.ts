import {
  schemeTitles,
  withinOf,
  type MeasureName,
  type Transfer,
  type Figures,
  type SchemeName,
  type ScoreTable,
  type Study,
  type TypeTable,
} from "../../../server/src/protocol/report";
import { headTitles } from "./format";
import type { Cell, Table } from "./tableText";

export function scoresTable({ within, audited, out, overall }: ScoreTable): Table {
  const row = (title: string, figures?: Figures): Cell[] => [
    title,
    ...(["precision", "recall", "f1", "correct", "predicted", "gold"] as const).map((name) => figures?.[name]),
  ];
  return {
    columns: ["Entities", "Precision", "Recall", "F1", "Correct", "Predicted", "Labelled"],
    rows: [
      ...(within || !audited ? [row(audited ? "Within, from the labels" : "Within", within)] : []),
      ...(audited ? [row("Within, from blind cards", audited)] : []),
      row("Out", out),
      row("Overall", overall),
    ],
  };
}

export function comparisonTable({ configurations }: Study): Table {
  return {
    columns: ["Configuration", "Seeds", "Within P", "Within R", "Within F1", "Out F1", "Overall F1"],
    rows: configurations.map(({ label, runs, scores }) => {
      const within = withinOf(scores);
      return [label, runs.length, within?.precision, within?.recall, within?.f1, scores.out.f1, scores.overall?.f1];
    }),
  };
}

/** The paper's main table. Schemes that were not run keep their row, to show what is missing. */
export function schemeTable({ configurations, schemes, rules }: Study): Table {
  const tried = schemes.map((index) => configurations[index]!);
  const heads = [...new Set(tried.map(({ head }) => head))];
  const withinF1 = (scores: ScoreTable): Cell => withinOf(scores)?.f1;
  const rows = heads.flatMap((head) =>
    (Object.keys(schemeTitles) as SchemeName[]).map((scheme): Cell[] => {
      const found = tried.find((each) => each.head === head && each.scheme === scheme);
      const title = found && scheme === "sampling" ? `Sampling, γ = ${found.gamma}` : schemeTitles[scheme];
      if (!found) return [`${title} (not run)`, headTitles[head], ...Array<Cell>(5).fill(undefined)];
      const { scores, postProcessed } = found;
      const plain = [withinF1(scores), scores.out.f1, scores.overall?.f1];
      return [title, headTitles[head], ...plain, withinF1(postProcessed), postProcessed.overall?.f1];
    }),
  );
  const columns = ["Scheme", "Head", "Within", "Out", "Overall"];
  if (rules.length > 0) columns.push("Within, with rules", "Overall, with rules");
  return { columns, rows: rows.map((row) => row.slice(0, columns.length)) };
}

export function typeTable({ rows, goldLabel }: TypeTable): Table {
  return {
    columns: ["Type", "Inner entities", "Within F1", ...(goldLabel ? [schemeTitles.gold] : [])],
    rows: rows.map(({ type, innerEntities, f1, goldF1 }) => [type, innerEntities, f1, ...(goldLabel ? [goldF1] : [])]),
  };
}

/** One measure of one type, or of all where `type` is none of the table's. */
export function transferByLanguage({ columns, types, rows }: Transfer, measure: MeasureName, type: string): Table {
  return {
    columns: ["Trained on", ...columns.map(({ title }) => title)],
    rows: rows.map(({ sources, cells }) => [
      sources,
      ...cells.map((cell) => ifLabelled(cell?.byType[types.indexOf(type)] ?? cell?.all)?.[measure]),
    ]),
  };
}

export function transferByType({ types, rows }: Transfer, column: number): Table {
  return {
    columns: ["Trained on", "Type", "Precision", "Recall", "F1", "Labelled"],
    rows: rows.flatMap(({ sources, cells }) =>
      (cells[column]?.byType ?? []).flatMap((figures, index) =>
        ifLabelled(figures)
          ? [[sources, types[index], figures.precision, figures.recall, figures.f1, figures.gold]]
          : [],
      ),
    ),
  };
}

function ifLabelled(figures: Figures | undefined): Figures | undefined {
  return figures && figures.gold > 0 ? figures : undefined;
}
