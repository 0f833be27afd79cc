import { existsSync } from "node:fs";
import { cp, rename } from "node:fs/promises";
import { join, relative } from "node:path";
import { commands, Uri, ViewColumn, window, workspace, type ExtensionContext } from "vscode";

const FIRST_FILE = join("conll", "train.conll");
const GREETED = "nestling.greeted";

/** **Open the sample**, where the walkthrough starts. The user gets a copy that outlives updates of the extension. */
export function registerSample(context: ExtensionContext): void {
  const folder = join(context.globalStorageUri.fsPath, "sample");
  const isOpen = workspace.workspaceFolders?.some(({ uri }) => relative(folder, uri.fsPath) === "") ?? false;
  const showFile = (): Thenable<unknown> =>
    window.showTextDocument(Uri.file(join(folder, FIRST_FILE)), { viewColumn: ViewColumn.One, preview: false });

  async function openFolder(): Promise<void> {
    if (!existsSync(folder)) {
      // Renamed once whole, so that an interrupted copy is never taken for the sample.
      await cp(context.asAbsolutePath("examples"), `${folder}.part`, { recursive: true });
      await rename(`${folder}.part`, folder);
    }
    const forceNewWindow = workspace.workspaceFolders !== undefined;
    await commands.executeCommand("vscode.openFolder", Uri.file(folder), { forceNewWindow });
  }

  /** Opening a folder starts a fresh window, so the walkthrough is brought along. */
  async function greet(): Promise<void> {
    await context.workspaceState.update(GREETED, true);
    await showFile();
    const place = { category: `${context.extension.id}#start`, step: "accept" };
    await commands.executeCommand("workbench.action.openWalkthrough", place, true);
    // This ticks the first step, and only a walkthrough that is already loaded hears of it.
    await commands.executeCommand("setContext", "nestling.inSample", true);
  }

  async function showSuggestion(): Promise<void> {
    await showFile();
    await commands.executeCommand("nestling.nextSuggestion");
  }

  context.subscriptions.push(commands.registerCommand("nestling.openSample", isOpen ? showSuggestion : openFolder));
  if (isOpen && !context.workspaceState.get(GREETED)) void greet();
}
