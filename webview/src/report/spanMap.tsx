import * as Plot from "@observablehq/plot";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ProjectedSpan, Study } from "../../../server/src/protocol/report";
import { Busy, Notice } from "../shared/states";
import { Button } from "../shared/toolkit";
import { useAnswer } from "../shared/useAnswer";
import { useActions } from "./actions";
import { Chart } from "./chart";
import { Section } from "./dataTable";
import { legend, nthSeries, type Series } from "./legend";

const NO_ENTITY: Series = { title: "no label", colour: "var(--muted)", symbol: "circle" };

/** The t-SNE view: one projection per model, with its within and out spans side by side. */
export function SpanMaps({ runs }: { runs: Study["projected"] }): VNode {
  const about =
    "What the head sees of each span, laid flat by t-SNE. Under flat labels, expect unlabelled within spans to mix " +
    "into the entities' clusters. Hover over a point for its text.";
  return (
    <Section title="Span representations" about={about}>
      {runs.map((run) => (
        <SpanMap key={run.directory} run={run} />
      ))}
    </Section>
  );
}

function SpanMap({ run: { directory, name, title } }: { run: Study["projected"][number] }): VNode {
  const { projection } = useActions();
  const [compute, setCompute] = useState(false);
  const { value: spans, failure, waiting } = useAnswer(compute, () => projection(directory, compute));
  if (failure) return <Notice tone="error">{failure}</Notice>;
  if (waiting) return <Busy>Projecting the spans. You can keep working.</Busy>;
  if (!spans) {
    return (
      <div class="row">
        <Button onClick={() => setCompute(true)}>Project the spans of {name}</Button>
        <span class="muted">It takes some seconds, once for each run.</span>
      </div>
    );
  }
  if (spans.length === 0) return <p class="muted">There is no projection of this run.</p>;
  return (
    <div class="charts">
      {[true, false].map((within) => (
        <Chart
          label={`${within ? "Within" : "Out"} spans, ${title}`}
          options={(width) => scatter(spans, within, width)}
          data={[spans]}
        />
      ))}
    </div>
  );
}

function scatter(all: readonly ProjectedSpan[], within: boolean, width: number): Plot.PlotOptions {
  const types = [...new Set(all.flatMap(({ type }) => type ?? []))].sort();
  const series = types.map((type, index) => nthSeries(index, type));
  const key = legend([...series, NO_ENTITY], width);
  const spans = all.filter((span) => span.within === within);
  const ofType = (type: string | null): ProjectedSpan[] => spans.filter((span) => span.type === type);
  // Both halves keep the axes of the whole, so that their clusters can be compared by place.
  const axis = (name: "x" | "y"): Plot.ScaleOptions => {
    const values = all.map((span) => span[name]);
    return { axis: null, inset: 10, domain: [Math.min(...values), Math.max(...values)] };
  };
  const at = { x: "x", y: "y" };
  const title = ({ text, type }: ProjectedSpan): string => `${text}\n${type ?? NO_ENTITY.title}`;
  return {
    height: key.marginTop + Math.min(360, 0.8 * width),
    margin: 1,
    marginTop: key.marginTop,
    x: axis("x"),
    y: axis("y"),
    marks: [
      ...key.marks,
      Plot.frame({ strokeOpacity: 0.2 }),
      Plot.dot(ofType(null), { ...at, fill: NO_ENTITY.colour, fillOpacity: 0.35, r: 1.75 }),
      ...series.map(({ title, colour, symbol }) =>
        Plot.dot(ofType(title), { ...at, fill: colour, symbol, r: 2.5, fillOpacity: 0.85 }),
      ),
      Plot.tip(spans, Plot.pointer({ ...at, title })),
    ],
  };
}
