import { workspace, type ExtensionContext } from "vscode";
import { LanguageClient, TransportKind } from "vscode-languageclient/node";
import { trustGranted, type InitializationOptions } from "../../server/src/protocol/editor";

/** Corpus files are often named `train.txt` or `dev`, so the server sees plain text too and judges it by content. */
const languages = ["conll", "brat-standoff", "bsnlp", "plaintext", "tsv"];

export function createClient(context: ExtensionContext): LanguageClient {
  const client = new LanguageClient(
    "nestling",
    "Nestling",
    {
      module: context.asAbsolutePath("dist/cli.js"),
      args: ["lsp"],
      transport: TransportKind.stdio,
      options: { env: { ORT_DISABLE_TELEMETRY: "1" } },
    },
    {
      documentSelector: languages.map((language) => ({ scheme: "file", language })),
      synchronize: { configurationSection: "nestling" },
      initializationOptions: (): InitializationOptions => ({
        trusted: workspace.isTrusted,
        settings: workspace.getConfiguration().get("nestling"),
      }),
    },
  );
  context.subscriptions.push(workspace.onDidGrantWorkspaceTrust(() => client.sendNotification(trustGranted)));
  return client;
}
