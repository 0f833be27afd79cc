import { Disposable, window, workspace, type TextDocument } from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { scrolled } from "../../server/src/protocol/editor";

/** Scrolling fires an event a frame. */
const PAUSE_MS = 30;

/** Keeps the server told which lines of each document are on screen. */
export function reportViewports(client: LanguageClient): Disposable {
  let timer: NodeJS.Timeout | undefined;
  const reportSoon = (): void => {
    timer ??= setTimeout(() => {
      timer = undefined;
      new Set(window.visibleTextEditors.map(({ document }) => document)).forEach(report);
    }, PAUSE_MS);
  };
  const report = (document: TextDocument): void => {
    if (document.uri.scheme !== "file" || !client.isRunning()) return;
    const visible = window.visibleTextEditors
      .filter((editor) => editor.document === document)
      .flatMap(({ visibleRanges }) => visibleRanges.map(({ start, end }) => ({ first: start.line, last: end.line })));
    void client.sendNotification(scrolled, { uri: document.uri.toString(), visible });
  };
  return Disposable.from(
    window.onDidChangeVisibleTextEditors(reportSoon),
    window.onDidChangeTextEditorVisibleRanges(reportSoon),
    // A change of language closes and reopens the document, and a restarted server knows nothing.
    workspace.onDidOpenTextDocument(reportSoon),
    client.onDidChangeState(reportSoon),
    { dispose: () => clearTimeout(timer) },
  );
}
