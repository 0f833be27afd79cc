import { LSPErrorCodes, ResponseError, type Connection } from "vscode-languageserver";
import { messageOf } from "../base/errors";
import type { Api, Handlers } from "../protocol/panel";

/** Answers each method of a panel's API as an LSP request. A failure carries its message and nothing else. */
export function answerPanel<A extends Api<A>>(
  connection: Connection,
  requestName: (method: keyof A) => string,
  handlers: Handlers<A>,
): void {
  for (const method of Object.keys(handlers) as (keyof A)[]) {
    connection.onRequest(requestName(method), async (params: unknown) => {
      try {
        return await handlers[method](params as never);
      } catch (error) {
        return new ResponseError(LSPErrorCodes.RequestFailed, messageOf(error));
      }
    });
  }
}
