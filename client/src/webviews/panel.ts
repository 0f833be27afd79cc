import { Uri, ViewColumn, window, type Disposable, type WebviewPanel } from "vscode";
import type { Api, Handlers, HostMessage, PageMessage } from "../../../server/src/protocol/panel";
import { failureMessage } from "./failure";
import { pageHtml } from "./page";

export interface PanelOptions<A extends Api<A>> {
  /** The manifest needs `onWebviewPanel:` with this among its activation events, to restore the panel. */
  readonly viewType: string;
  readonly title: string;
  /** The folder of webview/src whose main.tsx is the page. */
  readonly page: string;
  readonly extensionUri: Uri;
  readonly handlers: Handlers<A>;
  /** Otherwise it opens beside the text that the user is in. */
  readonly needsFullWidth?: boolean;
  readonly onDidClose?: () => void;
}

/** Hosts at most one copy of a page, answers its requests, and brings it back after a reload of the window. */
export class Panel<A extends Api<A>, Event> implements Disposable {
  private view: WebviewPanel | undefined;
  private listening = false;
  private readonly waiting: Event[] = [];
  private readonly serializer: Disposable;

  constructor(private readonly options: PanelOptions<A>) {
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
    if (this.listening) this.post({ kind: "event", event });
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
    view.webview.onDidReceiveMessage((message: PageMessage) => this.receive(message));
    view.onDidDispose(() => {
      this.view = undefined;
      this.listening = false;
      this.waiting.length = 0;
      this.options.onDidClose?.();
    });
    view.webview.html = pageHtml(view.webview, bundles, this.options.page);
  }

  private async receive(message: PageMessage): Promise<void> {
    if (message.kind === "ready") {
      this.listening = true;
      for (const event of this.waiting.splice(0)) this.send(event);
      return;
    }
    const { id, method, params } = message;
    try {
      if (!Object.hasOwn(this.options.handlers, method)) throw new Error(`The panel has no request "${method}".`);
      const handle = this.options.handlers[method as keyof A] as (params: unknown) => unknown;
      this.post({ kind: "result", id, result: await handle(params) });
    } catch (error) {
      this.post({ kind: "error", id, message: failureMessage(error) });
    }
  }

  private post(message: HostMessage<Event>): void {
    void this.view?.webview.postMessage(message);
  }
}
