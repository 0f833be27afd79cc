import { commands, Uri, window, workspace, type ExtensionContext } from "vscode";
import { LanguageClient, TransportKind, type Location } from "vscode-languageclient/node";
import { trustGranted, type InitializationOptions } from "../../server/src/protocol/editor";
import { vagueLanguages } from "./recognition";

/** Corpus files are often named `train.txt` or `dev`, so the server sees plain text too and judges it by content. */
const documentSelector = [
  ...["conll", "brat-standoff", "bsnlp", ...vagueLanguages].map((language) => ({ scheme: "file", language })),
  // The server edits these, so it must see their unsaved changes whichever language has claimed them.
  { scheme: "file", pattern: "**/*.{txt,ann,out,tsv,csv,jsonl,ndjson,conf}" },
  { scheme: "file", pattern: "**/nestling.json" },
];

const REHEARSAL = Symbol();

export function createClient(context: ExtensionContext): LanguageClient {
  let lastCommand: Promise<unknown> = Promise.resolve();
  const client: LanguageClient = new LanguageClient(
    "nestling",
    "Nestling",
    {
      module: context.asAbsolutePath("dist/cli.js"),
      args: ["lsp"],
      transport: TransportKind.stdio,
      options: { env: { ORT_DISABLE_TELEMETRY: "1", ...proxyVariables() } },
    },
    {
      documentSelector,
      synchronize: { configurationSection: "nestling" },
      initializationOptions: (): InitializationOptions => ({
        trusted: workspace.isTrusted,
        settings: workspace.getConfiguration().get("nestling"),
        extended: true,
      }),
      middleware: {
        // The palette and keys pass no argument and menus pass a Uri: for all of them the selection is meant.
        // Each command waits for the one before, which may still be moving the cursor.
        executeCommand: (command, args, next) => {
          if (args[0] === REHEARSAL) return;
          const run = (): unknown => next(command, args.length === 0 || args[0] instanceof Uri ? selection() : args);
          return (lastCommand = lastCommand.then(run, run));
        },
      },
    },
  );
  const selection = (): Location[] => {
    const editor = window.activeTextEditor;
    if (!editor) return [];
    return [{ uri: editor.document.uri.toString(), range: client.code2ProtocolConverter.asRange(editor.selection) }];
  };
  context.subscriptions.push(workspace.onDidGrantWorkspaceTrust(() => client.sendNotification(trustGranted)));
  return client;
}

/** VS Code delays the first use of each command, so that a later key could overtake it. This uses up those first times. */
export async function keepKeysInOrder({ extension }: ExtensionContext): Promise<void> {
  const { contributes } = extension.packageJSON as { contributes: { keybindings: { command: string }[] } };
  for (const { command } of contributes.keybindings) await commands.executeCommand(command, REHEARSAL);
}

/** The editor applies its proxy settings only within its own process, and encoders are downloaded in another. */
function proxyVariables(): Record<string, string> {
  const http = workspace.getConfiguration("http");
  const [proxy, exceptions] = [http.get("proxy", ""), http.get<string[]>("noProxy", []).join()];
  // In lower case, which overrules upper case.
  return { ...(proxy && { https_proxy: proxy, http_proxy: proxy }), ...(exceptions && { no_proxy: exceptions }) };
}
