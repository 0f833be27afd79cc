import { createBirpc, type BirpcOptions } from "birpc";
import type { Api, Caller } from "./panel";

type Untyped = Record<string, (params: unknown) => never>;

export interface Channel<Remote extends Api<Remote>> {
  readonly call: Caller<Remote>;
  /** Fails the calls that still wait. */
  readonly abandon: (error: Error) => void;
}

/** Requests and replies over anything that carries JSON: to a webview, or to a model's process. */
export function openChannel<Remote extends Api<Remote>>(
  handlers: object,
  wire: Pick<BirpcOptions<Untyped, object>, "post" | "on" | "resolver">,
): Channel<Remote> {
  const rpc = createBirpc<Untyped, object>(handlers, {
    ...wire,
    timeout: -1,
    // A reply has its failure in `e`, and JSON would drop an Error's message.
    serialize: (sent: { e?: unknown }) => (sent.e instanceof Error ? { ...sent, e: sent.e.message } : sent),
    deserialize: (sent: { e?: unknown }) => (typeof sent.e === "string" ? { ...sent, e: new Error(sent.e) } : sent),
  });
  return { call: (method, params) => rpc.$call(method, params), abandon: (error) => rpc.$close(error) };
}
