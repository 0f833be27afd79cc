import { Uri, ViewColumn, window, type Disposable, type WebviewPanel } from "vscode";
import { openChannel } from "../../../server/src/protocol/channel";
import type { Api, Caller, Handlers, Listener } from "../../../server/src/protocol/panel";
import { pageHtml } from "./page";

export interface PanelOptions<A extends Api<A>, Server extends Api<Server>> {
  /** The manifest needs `onWebviewPanel:` with this among its activation events, to restore the panel. */
  readonly viewType: string;
  readonly title: string;
  /** The folder of webview/src whose main.tsx is the page. */
  readonly page: string;
  readonly extensionUri: Uri;
  /** Gets the requests that have no handler here. */
  readonly server: Caller<Server>;
  readonly handlers: Omit<Handlers<A>, keyof Server> & Partial<Handlers<A>>;
  /** Otherwise it opens beside the text that the user is in. */
  readonly needsFullWidth?: boolean;
  readonly onDidClose?: () => void;
}

/** Hosts at most one copy of a page, answers its requests, and brings it back after a reload of the window. */
export class Panel<A extends Api<A>, Server extends Api<Server>, Event> implements Disposable {
  private view: WebviewPanel | undefined;
  /** Set once the page listens. */
  private page: Caller<Listener<Event>> | undefined;
  private readonly waiting: Event[] = [];
  private readonly serializer: Disposable;

  constructor(private readonly options: PanelOptions<A, Server>) {
    this.serializer = window.registerWebviewPanelSerializer(options.viewType, {
      deserializeWebviewPanel: (view) => Promise.resolve(this.view ? void view.dispose() : this.adopt(view)),
    });
  }

  /** Opens or reveals the panel. The event reaches the page once it is listening. */
  show(event?: Event): void {
    const { viewType, title, needsFullWidth } = this.options;
    if (this.view) {
      this.view.reveal();
    } else {
      const viewColumn = window.activeTextEditor && !needsFullWidth ? ViewColumn.Beside : ViewColumn.Active;
      const behaviour = { enableFindWidget: true, retainContextWhenHidden: true };
      this.adopt(window.createWebviewPanel(viewType, title, viewColumn, behaviour));
    }
    if (event !== undefined) this.send(event);
  }

  /** Tells the page, if the panel is open. */
  send(event: Event): void {
    if (this.page) void this.page("hear", event);
    else if (this.view) this.waiting.push(event);
  }

  /** Where to open a file so that it does not cover the panel. */
  get otherColumn(): ViewColumn {
    return this.view?.viewColumn === ViewColumn.One ? ViewColumn.Two : ViewColumn.One;
  }

  dispose(): void {
    this.serializer.dispose();
  }

  private adopt(view: WebviewPanel): void {
    const bundles = Uri.joinPath(this.options.extensionUri, "dist", "webview");
    this.view = view;
    view.iconPath = Uri.joinPath(this.options.extensionUri, "media", "icon.png");
    view.webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [bundles] };
    const ready = (): void => {
      this.page = call;
      for (const event of this.waiting.splice(0)) this.send(event);
    };
    const { call } = openChannel<Listener<Event>>(
      { ...this.options.handlers, ready },
      {
        post: (message) => this.view === view && view.webview.postMessage(message),
        on: (receive) => view.webview.onDidReceiveMessage(receive),
        resolver: (method, handler) => handler ?? ((params) => this.options.server(method as never, params as never)),
      },
    );
    view.onDidDispose(() => {
      this.view = undefined;
      this.page = undefined;
      this.waiting.length = 0;
      this.options.onDidClose?.();
    });
    view.webview.html = pageHtml(view.webview, bundles, this.options.page);
  }
}
