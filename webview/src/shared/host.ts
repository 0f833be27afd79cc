import { openChannel } from "../../../server/src/protocol/channel";
import type { Api, Caller, Listener, Readiness } from "../../../server/src/protocol/panel";

/** The extension, as a page sees it. */
export interface Host<A extends Api<A>, Event, State> {
  readonly call: Caller<A>;
  /** Starts the flow of events, those that waited for the page first. Returns how to stop listening. */
  listen(listener: (event: Event) => void): () => void;
  /** What the page last remembered, also across a reload of the window. */
  recall(): State | undefined;
  remember(state: State): void;
}

/** Call it once per page. */
export function connect<A extends Api<A>, Event, State>(): Host<A, Event, State> {
  const vscode = acquireVsCodeApi<State>();
  const listeners = new Set<(event: Event) => void>();
  const page: Listener<Event> = { hear: (event) => listeners.forEach((listener) => listener(event)) };
  const call = openChannel<Readiness>(page, {
    post: (message) => vscode.postMessage(message),
    on: (receive) => window.addEventListener("message", ({ data }) => receive(data)),
  }).call as Caller<Readiness> & Caller<A>;

  return {
    call,
    listen(listener) {
      listeners.add(listener);
      void call("ready", {});
      return () => listeners.delete(listener);
    },
    recall: () => vscode.getState(),
    remember: (state) => void vscode.setState(state),
  };
}
