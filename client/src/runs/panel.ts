import { homedir } from "node:os";
import { basename, extname } from "node:path";
import { commands, env, ProgressLocation, Range, Uri, window, workspace } from "vscode";
import type {
  ReportedRuns,
  Runs,
  RunsPanelApi,
  RunsPanelEvent,
  RunsServerApi,
} from "../../../server/src/protocol/runsPanel";
import { counted } from "../../../server/src/protocol/runsPanelText";
import { Panel } from "../webviews/panel";
import { launchRuns, type RunsServer } from "./launchRuns";
import { pickPaths } from "./pickPaths";

export type { RunsServer };
export type RunsPanel = Panel<RunsPanelApi, RunsServerApi, RunsPanelEvent>;

export function createRunsPanel(extensionUri: Uri, server: RunsServer, onResume: (runs: Runs) => void): RunsPanel {
  const panel: RunsPanel = new Panel<RunsPanelApi, RunsServerApi, RunsPanelEvent>({
    viewType: "nestling.runs",
    title: "Nestling runs",
    page: "runs",
    extensionUri,
    server,
    handlers: {
      launch: (params) => launchRuns(server, params),
      resume: (runs) => server("resume", runs).then(() => onResume(runs)),
      measure: async ({ directory }) => {
        const [path] = (await server("list", {})).runs.find((run) => run.directory === directory)?.settings.train ?? [];
        await commands.executeCommand("nestling.audit", path && Uri.file(path));
      },
      remove: async (runs) => {
        if (await confirmRemoval(runs)) await server("remove", runs);
      },
      pickPaths: ({ title }) => pickPaths(title),
      copy: ({ text }) => env.clipboard.writeText(text),
      save: ({ name, text }) => save(name, () => Promise.resolve(text)),
      saveReport: (runs) => save("report.html", () => reportPage(server, runs)),
      reveal: async (span) => {
        const { path, start, end } = await server("locate", span);
        const selection = new Range(start.line, start.character, end.line, end.character);
        await window.showTextDocument(Uri.file(path), { selection, viewColumn: panel.otherColumn });
      },
    },
  });
  return panel;
}

async function confirmRemoval({ directories }: Runs): Promise<boolean> {
  const what = directories.length === 1 ? `the run ${basename(directories[0]!)}` : counted(directories.length, "run");
  const detail =
    "The weights and scores are removed for good. Your corpus and decisions stay. A deleted run is no longer the active model.";
  return (await window.showWarningMessage(`Delete ${what}?`, { modal: true, detail }, "Delete")) !== undefined;
}

function reportPage(server: RunsServer, runs: ReportedRuns): Thenable<string> {
  const title = "Writing the report";
  return window.withProgress({ location: ProgressLocation.Notification, title }, () => server("reportPage", runs));
}

async function save(name: string, content: () => Thenable<string>): Promise<void> {
  const folder = workspace.workspaceFolders?.[0]?.uri ?? Uri.file(homedir());
  const extension = extname(name).slice(1);
  const filters = { [extension.toUpperCase()]: [extension] };
  const target = await window.showSaveDialog({ defaultUri: Uri.joinPath(folder, name), filters });
  if (target) await workspace.fs.writeFile(target, Buffer.from(await content()));
}
