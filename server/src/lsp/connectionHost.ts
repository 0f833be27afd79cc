import { MessageType, ShowMessageNotification, type ClientCapabilities, type Connection } from "vscode-languageserver";
import { confirm, modelChanged, painted, pick, save } from "../protocol/editor";
import { withoutLinks } from "../protocol/notifications";
import type { Host } from "./host";

/** An editor at the other end of a connection. Unless it is `extended`, only standard messages go to it. */
export function connectionHost(connection: Connection, capabilities: ClientCapabilities, extended: boolean): Host {
  const standard: Host = {
    publish: (uri, version, diagnostics) => void connection.sendDiagnostics({ uri, version, diagnostics }),
    showModel: (status) => {
      if (status.state === "failed") standard.tell("error", status.message);
    },
    applyEdit: async (label, edit) => (await connection.workspace.applyEdit({ label, edit })).applied,
    save: () => Promise.resolve(false),
    pick: async ({ title, choices }) => {
      const actions = choices.map(({ label }) => ({ title: label }));
      return (await connection.window.showInformationMessage(title, ...actions))?.title;
    },
    confirm: async (message, action) =>
      (await connection.window.showWarningMessage(message, { title: action }))?.title === action,
    offer: async (message, action) => {
      const title = withoutLinks(action);
      return (await connection.window.showInformationMessage(withoutLinks(message), { title }))?.title === title;
    },
    reveal: async ({ uri, range }) => {
      if (!capabilities.window?.showDocument?.support) return;
      await connection.window.showDocument({ uri, selection: range, takeFocus: true });
    },
    tell: (level, message) =>
      void connection.sendNotification(ShowMessageNotification.type, {
        type: level === "error" ? MessageType.Error : MessageType.Info,
        message: withoutLinks(message),
      }),
    log: (error) => connection.console.error(error instanceof Error ? (error.stack ?? error.message) : String(error)),
  };
  if (!extended) return standard;
  return {
    ...standard,
    paint: (painting) => void connection.sendNotification(painted, painting),
    showModel: (status) => void connection.sendNotification(modelChanged, status),
    save: (uri) => connection.sendRequest(save, { uri }),
    pick: async (question) => (await connection.sendRequest(pick, question)) ?? undefined,
    confirm: (message, action) => connection.sendRequest(confirm, { message, action }),
  };
}
