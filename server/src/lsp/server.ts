import {
  CodeActionKind,
  DidChangeWatchedFilesNotification,
  TextDocumentSyncKind,
  type Connection,
  type InitializeParams,
  type ServerCapabilities,
} from "vscode-languageserver";
import { version } from "../../../package.json";
import { scrolled, trustGranted, type InitializationOptions } from "../protocol/editor";
import { startPredictor } from "../prediction/predictorProcess";
import { commands, executeCommand } from "./commands";
import { connectionHost } from "./connectionHost";
import { answerRequests } from "./requests";
import { Publisher } from "./publisher";
import { registerReview } from "./reviewPanel";
import { registerRuns } from "./runs";
import { Service } from "./service";
import { pathOf } from "./workspace/paths";

const capabilities: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
  codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix, CodeActionKind.RefactorRewrite] },
  executeCommandProvider: { commands: Object.keys(commands) },
  hoverProvider: true,
  documentSymbolProvider: true,
  foldingRangeProvider: true,
  definitionProvider: true,
  referencesProvider: true,
  completionProvider: { triggerCharacters: ["-", "|"] },
  renameProvider: { prepareProvider: true },
};

export function serve(connection: Connection): void {
  connection.onInitialize((params) => {
    const service = createService(connection, params);
    new Publisher(service);
    followEditor(connection, service, params);
    answerRequests(connection, service, params.capabilities);
    connection.onExecuteCommand(({ command, arguments: args }) => executeCommand(service, command, args));
    registerRuns(connection, service);
    registerReview(connection, service);
    // Also when the editor dies without a word, so that no model process is left behind.
    process.on("exit", () => service.dispose());
    connection.onShutdown(() => service.dispose());
    return { capabilities, serverInfo: { name: "nestling", version } };
  });
  connection.listen();
}

function createService(connection: Connection, params: InitializeParams): Service {
  const { trusted = true, settings, extended = false } = (params.initializationOptions ?? {}) as InitializationOptions;
  const folders = params.workspaceFolders?.map(({ uri }) => uri) ?? (params.rootUri ? [params.rootUri] : []);
  const host = connectionHost(connection, params.capabilities, extended);
  return new Service({
    host,
    folders: folders.flatMap((uri) => pathOf(uri) ?? []),
    trusted,
    settings,
    versionedEdits: params.capabilities.workspace?.workspaceEdit?.documentChanges === true,
    startPredictor: (modelDirectory, { device, threads, nodePath }) =>
      startPredictor({ modelDirectory, device, threads, nodePath, tell: (notice) => host.tell("info", notice) }),
  });
}

function followEditor(connection: Connection, service: Service, { capabilities }: InitializeParams): void {
  const changedOnDisk = (uris: string[]): void => service.filesChanged(uris.flatMap((uri) => pathOf(uri) ?? []));
  connection.onDidOpenTextDocument(({ textDocument: { uri, version, text } }) => service.open(uri, version, text));
  connection.onDidChangeTextDocument(({ textDocument: { uri, version }, contentChanges }) =>
    service.change(uri, version, contentChanges),
  );
  connection.onDidCloseTextDocument(({ textDocument }) => service.close(textDocument.uri));
  connection.onDidSaveTextDocument(({ textDocument }) => service.saved(textDocument.uri));
  connection.onDidChangeWatchedFiles(({ changes }) => changedOnDisk(changes.map(({ uri }) => uri)));
  connection.onDidChangeConfiguration(({ settings }) => {
    const section = (settings as { nestling?: unknown } | null)?.nestling;
    if (section !== undefined) service.configure(section);
  });
  connection.onNotification(scrolled, ({ uri, visible }) => service.look(uri, visible));
  connection.onNotification(trustGranted, () => service.grantTrust());
  connection.onInitialized(() => {
    if (!capabilities.workspace?.didChangeWatchedFiles?.dynamicRegistration) return;
    // Corpus files have any name, or none that a pattern could match.
    connection.client
      .register(DidChangeWatchedFilesNotification.type, { watchers: [{ globPattern: "**/*" }] })
      .catch((error: unknown) => service.host.log(error));
  });
}
