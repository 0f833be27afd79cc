import { basename, isAbsolute, normalize } from "node:path";
import { Uri, window, workspace } from "vscode";
import type { Caller } from "../../../server/src/protocol/panel";
import type { Launch, Runs, RunsServerApi } from "../../../server/src/protocol/runsPanel";
import { withoutLinks } from "../webviews/failure";

export type RunsServer = Caller<RunsServerApi>;

const SAVE = "Save and train";

/** A run learns from the files on disk, so it first asks about unsaved labels. Nothing starts if the user backs out. */
export async function launchRuns(server: RunsServer, launch: Launch): Promise<Runs> {
  // Through a Uri, a Windows drive gets the letter case that documents have.
  const spelt = (path: string): string => normalize(isAbsolute(path) ? Uri.file(path).fsPath : path);
  const paths = [launch.train, launch.dev ?? [], launch.test ?? []].flat().map(spelt);
  const unsaved = workspace.textDocuments.filter(
    ({ isDirty, fileName }) => isDirty && paths.some((path) => fileName.includes(path)),
  );
  if (unsaved.length > 0) {
    const names = unsaved.map(({ fileName }) => basename(fileName)).join(", ");
    const options = { modal: true, detail: "Training reads the files on disk." };
    const question = withoutLinks(`Save the changes in ${names} first?`);
    const answer = await window.showWarningMessage(question, options, SAVE, "Train without them");
    if (answer === undefined) return { directories: [] };
    if (answer === SAVE) {
      const saved = await Promise.all(unsaved.map((document) => document.save()));
      if (saved.includes(false)) throw new Error(`Nothing was started, because ${names} could not be saved.`);
    }
  }
  return server("launch", launch);
}
