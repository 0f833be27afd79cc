import { commands, window, type ExtensionContext, type Uri } from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { runsRequest } from "../../../server/src/protocol/runsPanel";
import { failureMessage, withoutLinks } from "../webviews/failure";
import { evaluateFile } from "./evaluateFile";
import { createRunsPanel, type RunsServer } from "./panel";
import { Training } from "./training";

/** The runs panel and its commands. Requests wait for the client, so it need not have started. */
export function registerRuns(context: ExtensionContext, client: LanguageClient): void {
  const server: RunsServer = (method, params) => client.sendRequest(runsRequest(method), params);
  const panel = createRunsPanel(
    context.extensionUri,
    server,
    (runs) => void showingFailure(() => training.resumed(runs)),
  );
  const training: Training = new Training(server, panel, context.workspaceState);

  const actions: Record<string, (file?: Uri) => unknown> = {
    "nestling.train": () => training.start(),
    "nestling.showRuns": () => panel.show({ show: "runs" }),
    "nestling.showReport": () => panel.show({ show: "report" }),
    "nestling.newRun": () => panel.show({ show: "launch" }),
    "nestling.evaluateFile": (file) => evaluateFile(server, panel, file),
  };
  for (const [command, action] of Object.entries(actions)) {
    context.subscriptions.push(commands.registerCommand(command, (file?: Uri) => showingFailure(() => action(file))));
  }
  context.subscriptions.push(panel);
  void showingFailure(() => training.rejoin());
}

async function showingFailure(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    void window.showErrorMessage(withoutLinks(failureMessage(error)));
  }
}
