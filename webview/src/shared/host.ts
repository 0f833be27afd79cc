import type { Api, Caller, HostMessage, PageMessage } from "../../../server/src/protocol/panel";

/** The extension, as a page sees it. */
export interface Host<A extends Api<A>, Event, State> {
  readonly call: Caller<A>;
  /** Starts the flow of events, those that waited for the page first. Returns how to stop listening. */
  listen(listener: (event: Event) => void): () => void;
  /** What the page last remembered, also across a reload of the window. */
  recall(): State | undefined;
  remember(state: State): void;
}

interface Pending {
  resolve(result: never): void;
  reject(error: Error): void;
}

/** Call it once per page. */
export function connect<A extends Api<A>, Event, State>(): Host<A, Event, State> {
  const vscode = acquireVsCodeApi<State>();
  const post = (message: PageMessage): void => vscode.postMessage(message);
  const pending = new Map<string, Pending>();
  const listeners = new Set<(event: Event) => void>();

  window.addEventListener("message", ({ data: message }: MessageEvent<HostMessage<Event>>) => {
    if (message.kind === "event") return listeners.forEach((listener) => listener(message.event));
    const request = pending.get(message.id);
    pending.delete(message.id);
    if (message.kind === "result") request?.resolve(message.result as never);
    else request?.reject(new Error(message.message));
  });

  return {
    call: (method, params) =>
      new Promise((resolve, reject) => {
        // Not a counter: the answer to a request from before a reload of the page must match nothing.
        const id = crypto.randomUUID();
        pending.set(id, { resolve, reject });
        post({ kind: "request", id, method, params });
      }),
    listen(listener) {
      listeners.add(listener);
      post({ kind: "ready" });
      return () => listeners.delete(listener);
    },
    recall: () => vscode.getState(),
    remember: (state) => void vscode.setState(state),
  };
}
