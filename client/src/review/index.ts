import { commands, Range, Uri, window, workspace, type ExtensionContext } from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import type { Caller } from "../../../server/src/protocol/panel";
import {
  REVIEW_CHANGED,
  reviewRequest,
  type Bookmark,
  type ReviewPanelApi,
  type ReviewPanelEvent,
  type ReviewServerApi,
} from "../../../server/src/protocol/reviewPanel";
import { activeFile, explainLargeFiles } from "../largeFiles";
import { Panel } from "../webviews/panel";

type ReviewPanel = Panel<ReviewPanelApi, ReviewServerApi, ReviewPanelEvent>;

const BOOKMARK = "nestling.review.place";

/** The review panel and the command that opens it. */
export function registerReview(context: ExtensionContext, client: LanguageClient): void {
  const server: Caller<ReviewServerApi> = (method, params) => client.sendRequest(reviewRequest(method), params);
  const panel: ReviewPanel = new Panel<ReviewPanelApi, ReviewServerApi, ReviewPanelEvent>({
    viewType: "nestling.review",
    title: "Nestling review",
    page: "review",
    needsFullWidth: true,
    extensionUri: context.extensionUri,
    onDidClose: () => void server("close", {}).catch(() => {}),
    server,
    handlers: {
      recall: () => context.workspaceState.get<Bookmark>(BOOKMARK) ?? null,
      remember: (bookmark) => context.workspaceState.update(BOOKMARK, bookmark),
      saveFiles: async ({ paths }) => {
        for (const path of paths) await workspace.save(Uri.file(path));
      },
      reveal: async (target) => {
        const { uri, start, end } = await server("locate", target);
        const selection = new Range(start.line, start.character, end.line, end.character);
        // The focus stays in the panel, so that the next key decides and does not overwrite the selected text.
        await window.showTextDocument(Uri.parse(uri), {
          selection,
          viewColumn: panel.otherColumn,
          preserveFocus: true,
        });
      },
    },
  });

  context.subscriptions.push(
    panel,
    explainLargeFiles((path) => server("isCorpusFile", { path })),
    client.onNotification(REVIEW_CHANGED, () => panel.send({ kind: "changed" })),
    commands.registerCommand("nestling.review", (file?: Uri) =>
      panel.show({ kind: "opened", path: (file ?? activeFile())?.fsPath }),
    ),
    commands.registerCommand("nestling.audit", (file?: Uri) =>
      panel.show({ kind: "opened", mode: "blind", path: (file ?? activeFile())?.fsPath }),
    ),
  );
}
