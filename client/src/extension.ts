import type { ExtensionContext } from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { confirm, modelChanged, painted, pick, save } from "../../server/src/protocol/editor";
import { createClient, keepKeysInOrder } from "./languageClient";
import { ModelStatusItem } from "./modelStatus";
import { Painter } from "./painter";
import { askInDialog, askInQuickPick } from "./questions";
import { openDocument, Recognition } from "./recognition";
import { registerReview } from "./review";
import { registerRuns } from "./runs";
import { registerSample } from "./sample";
import { reportViewports } from "./viewport";

let client: LanguageClient | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  client = createClient(context);
  const painter = new Painter(client);
  const recognition = new Recognition();
  const modelStatus = new ModelStatusItem();
  context.subscriptions.push(painter, recognition, modelStatus, reportViewports(client));

  client.onNotification(painted, (painting) => {
    painter.show(painting);
    recognition.update(painting);
    if (painting.assumed !== undefined) modelStatus.show();
  });
  client.onNotification(modelChanged, (status) => modelStatus.update(status));
  client.onRequest(pick, askInQuickPick);
  client.onRequest(confirm, askInDialog);
  client.onRequest(save, async ({ uri }) => {
    const document = openDocument(uri);
    return document !== undefined && (!document.isDirty || (await document.save()));
  });

  await client.start();
  await keepKeysInOrder(context);
  registerRuns(context, client);
  registerReview(context, client);
  registerSample(context);
}

export async function deactivate(): Promise<void> {
  await client?.dispose();
}
