/**
 * How a webview and its host talk. A panel declares its API as an interface whose methods each take one object,
 * and a union of the events that the host may push.
 */
export type Api<A> = { [Method in keyof A]: (params: never) => unknown };

export type ParamsOf<A extends Api<A>, Method extends keyof A> = Parameters<A[Method]>[0];
export type ResultOf<A extends Api<A>, Method extends keyof A> = ReturnType<A[Method]>;

/** The answering side of an API. */
export type Handlers<A extends Api<A>> = {
  [Method in keyof A]: (params: ParamsOf<A, Method>) => ResultOf<A, Method> | PromiseLike<ResultOf<A, Method>>;
};

/** The asking side. A failure rejects with a message that is fit to show. */
export type Caller<A extends Api<A>> = <Method extends keyof A & string>(
  method: Method,
  params: ParamsOf<A, Method>,
) => Promise<ResultOf<A, Method>>;

/** What every host answers besides its API. */
export interface Readiness {
  /** The page's script is listening. It says so again whenever the editor reloads it. */
  ready(params: object): void;
}

/** What every page answers. */
export interface Listener<Event> {
  hear(event: Event): void;
}
