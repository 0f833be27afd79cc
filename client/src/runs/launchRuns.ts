import { basename, normalize } from "node:path";
import { window, workspace } from "vscode";
import type { Launch, Runs } from "../../../server/src/protocol/runsPanel";
import { withoutLinks } from "../webviews/failure";
import type { RunsServer } from "./panel";

/** A run learns from the files on disk, so the user hears of accepted labels that are not saved yet. */
export async function launchRuns(server: RunsServer, launch: Launch): Promise<Runs> {
  const runs = await server("launch", launch);
  const paths = [launch.train, launch.dev ?? [], launch.test ?? []].flat().map((path) => normalize(path));
  const unsaved = workspace.textDocuments.find(
    ({ isDirty, fileName }) => isDirty && paths.some((path) => fileName.includes(path)),
  );
  if (unsaved) {
    const message = `Training does not see the unsaved changes in ${basename(unsaved.fileName)}.`;
    void window.showWarningMessage(withoutLinks(`${message} To include them, save and train again.`));
  }
  return runs;
}
