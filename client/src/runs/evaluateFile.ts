import { basename } from "node:path";
import { window, type Uri } from "vscode";
import type { RunsPanel, RunsServer } from "./panel";
import { pickPaths } from "./pickPaths";

/** Asks what to compare the file with, and shows the result in the panel. */
export async function evaluateFile(server: RunsServer, panel: RunsPanel, file?: Uri): Promise<void> {
  const path = (file ?? window.activeTextEditor?.document.uri)?.fsPath;
  if (!path) throw new Error("There is no file to evaluate. Open an annotated file and try again.");

  const { activeModel } = await server("list", {});
  const model = { label: "The active model", description: activeModel && basename(activeModel) };
  const annotation = { label: "Another annotation of the same text…" };
  const title = `Evaluate ${basename(path)} against`;
  const choice = activeModel ? await window.showQuickPick([model, annotation], { title }) : annotation;
  if (choice === model) return panel.show({ show: "evaluation", path });

  const [against] = choice ? await pickPaths(`${title} another annotation of the same text`) : [];
  if (against) panel.show({ show: "evaluation", path, against });
}
