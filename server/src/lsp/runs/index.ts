import { LSPErrorCodes, ResponseError, type Connection } from "vscode-languageserver";
import { messageOf } from "../../base/errors";
import type { Handlers } from "../../protocol/panel";
import { runsRequest, type RunsServerApi } from "../../protocol/runsPanel";

/** Answers the runs panel and the training command. */
export function registerRuns(connection: Connection, services: { activateModel(path: string): Promise<void> }): void {
  const handlers: Partial<Handlers<RunsServerApi>> = {
    activate: ({ directory }) => services.activateModel(directory),
  };
  for (const [method, handle] of Object.entries(handlers)) {
    connection.onRequest(runsRequest(method as keyof RunsServerApi), async (params: unknown) => {
      try {
        return await handle(params as never);
      } catch (error) {
        return new ResponseError(LSPErrorCodes.RequestFailed, messageOf(error));
      }
    });
  }
}
