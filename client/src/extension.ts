import type { ExtensionContext } from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { createClient } from "./languageClient";
import { registerRuns } from "./runs";

let client: LanguageClient | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  client = createClient(context);
  await client.start();
  registerRuns(context, client);
}

export async function deactivate(): Promise<void> {
  await client?.dispose();
}
