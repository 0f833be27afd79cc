import * as Plot from "@observablehq/plot";
import type { VNode } from "preact";
import type { RunRow } from "../../../server/src/protocol/runsPanel";
import { activity, duration } from "../../../server/src/protocol/runsPanelText";
import { Drawing } from "../report/chart";
import { percent } from "../report/format";
import { Button } from "../shared/toolkit";
import { host } from "./host";
import { settingsText, type RunListing } from "./runItem";

/** The run that is training now. */
export function LiveRun({ run, listing: { runs, act } }: { run: RunRow; listing: RunListing }): VNode {
  const { name, directory, progress, losses, devF1s, device, notices, settings } = run;
  const devF1 = devF1s.at(-1)?.value;
  const figures = {
    loss: progress?.loss.toPrecision(3),
    "dev F1, flat": devF1 === undefined ? undefined : percent(devF1),
    "sentences / s": progress && Math.round(progress.sentencesPerSecond).toLocaleString("en"),
    "time left": progress && duration(progress.secondsLeft),
  };
  return (
    <section class="live stack" aria-label={`Training ${name}`}>
      <header class="row">
        <div class="grow">
          <h2>{name}</h2>
          <p class="muted">{[settingsText(run, runs), device].filter(Boolean).join(" · ")}</p>
        </div>
        <Button onClick={() => act(host.call("cancel", { directories: [directory] }))}>Cancel</Button>
      </header>
      <div>
        <progress aria-label="Training steps" value={progress?.step ?? 0} max={progress?.totalSteps ?? 1} />
        <p class="muted">{activity(run)}</p>
      </div>
      <dl class="figures">
        {Object.entries(figures).map(([title, value]) => (
          <div>
            <dt>{title}</dt>
            <dd>{value ?? "–"}</dd>
          </div>
        ))}
      </dl>
      <div class="histories">
        <Drawing
          label="Loss by epoch"
          options={() => history("Loss", losses, settings.epochs, 1)}
          data={[losses.at(-1)?.at]}
        />
        <Drawing
          label="Dev F1 by epoch"
          options={() => history("Dev F1", devF1s, settings.epochs, 0)}
          data={[devF1s.length]}
        />
      </div>
      {notices.map((notice) => (
        <p class="muted">{notice}</p>
      ))}
    </section>
  );
}

function history(title: "Loss" | "Dev F1", points: RunRow["losses"], epochs: number, series: number): Plot.PlotOptions {
  const at = { x: "at", y: "value" };
  const colour = `var(--series-${series})`;
  const scale: Plot.ScaleOptions =
    title === "Loss"
      ? { type: "log", tickFormat: "~g", grid: false, insetBottom: 6 }
      : { domain: [0, 1], tickFormat: (share: number) => String(100 * share) };
  return {
    height: 130,
    marginLeft: 32,
    marginRight: 10,
    x: { label: "Epoch", labelArrow: "none", domain: [0, epochs], ticks: Math.min(epochs, 5) },
    y: { label: title, labelArrow: "none", grid: true, ticks: 3, tickSize: 0, ...scale },
    marks: [
      Plot.frame({ anchor: "bottom", strokeOpacity: 0.4 }),
      Plot.line(points, { ...at, stroke: colour }),
      Plot.dot(title === "Loss" ? points.slice(-1) : points, { ...at, fill: colour, r: 2.5 }),
    ],
  };
}
