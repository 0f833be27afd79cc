import { basename } from "node:path";
import { commands, TabInputText, window, workspace, type Disposable, type Uri } from "vscode";
import { failureMessage, withoutLinks } from "./webviews/failure";

/** VS Code shows extensions no larger document. */
const LARGEST_SHARED = 50 * 2 ** 20;

/** Also one that is too large to have a text editor. */
export function activeFile(): Uri | undefined {
  const input = window.tabGroups.activeTabGroup.activeTab?.input;
  return window.activeTextEditor?.document.uri ?? (input instanceof TabInputText ? input.uri : undefined);
}

/** Says, once for each, why a large corpus file has no colours or suggestions. */
export function explainLargeFiles(isCorpusFile: (path: string) => Promise<boolean>): Disposable {
  const seen = new Set<string>();
  const explain = async (): Promise<void> => {
    const uri = activeFile();
    if (uri?.scheme !== "file" || seen.has(uri.fsPath)) return;
    seen.add(uri.fsPath);
    if ((await workspace.fs.stat(uri)).size <= LARGEST_SHARED) return;
    try {
      if (!(await isCorpusFile(uri.fsPath))) return;
    } catch (error) {
      return void window.showInformationMessage(
        withoutLinks(`Nestling cannot read this file. ${failureMessage(error)}`),
      );
    }
    const message = `${basename(uri.fsPath)} is over 50 MB, so VS Code does not let Nestling colour or check it. The review panel and the command line still work on it.`;
    if (await window.showInformationMessage(withoutLinks(message), "Review the corpus"))
      await commands.executeCommand("nestling.review", uri);
  };
  // A file that has gone needs no explaining.
  const listener = (): void => void explain().catch(() => {});
  listener();
  return window.tabGroups.onDidChangeTabs(listener);
}
