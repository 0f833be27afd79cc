import { groupBy } from "../base/collections";
import { UserError } from "../base/errors";
import type { LineRange } from "../protocol/editor";
import { diagnosticsOf, projectDiagnostics, wholeFileDiagnostic } from "./features/diagnostics";
import { paintingOf } from "./features/painting";
import { sceneOf } from "./scene";
import { extents, type Extent, type Service } from "./service";
import { FileSuggestions } from "./suggestions";
import type { OpenBuffer } from "./workspace/openBuffer";

/** Predictions and the files of a corpus arrive many to the second, and the screen need not follow those out of sight. */
const BACKGROUND_DELAY_MS = 150;

const PAUSE_MS = 300;

const FIRST_SCREEN: readonly LineRange[] = [{ first: 0, last: 60 }];

/** Keeps the diagnostics and decorations of every open document up to date. */
export class Publisher {
  /** By path, with the document last looked at last. */
  private readonly viewports = new Map<string, readonly LineRange[]>();
  /** What each document was last sent, so that one that has not changed is sent nothing. */
  private readonly sent = new Map<string, string>();
  private faultyFiles: string[] = [];
  private timer: NodeJS.Timeout | undefined;
  private readonly views = new Map<string, FileSuggestions>();
  /** What the timer is set for, if for something that cannot wait. */
  private urgent: Extent | undefined;
  private isDisposed = false;

  constructor(private readonly service: Service) {
    service.on("change", () => this.refreshLater());
    service.on("act", (extent) => this.refresh(extent));
    service.on("look", (path, visible) => this.look(path, visible));
    service.on("close", (path, uri) => this.forget(path, uri));
    service.on("dispose", () => this.dispose());
    service.predictions.on("predict", (sentences) => {
      const isAwaited = [...this.views.values()].some((view) => sentences.some((sentence) => view.shows(sentence)));
      if (isAwaited) this.refresh("visible");
      else this.refreshLater();
    });
  }

  /** After the messages that have already arrived, so that a burst of keystrokes costs one pass. */
  private refresh(extent: Extent = "all"): void {
    if (this.isDisposed) return;
    if (!this.urgent) {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.publish(this.urgent));
    }
    if (!this.urgent || extents.indexOf(extent) > extents.indexOf(this.urgent)) this.urgent = extent;
  }

  private look(path: string, visible: readonly LineRange[]): void {
    if (visible.length === 0) return;
    this.viewports.delete(path);
    this.viewports.set(path, visible);
    this.refresh();
  }

  private forget(path: string, uri: string): void {
    this.viewports.delete(path);
    this.views.delete(path);
    this.service.predictions.want(path, []);
    if (this.sent.delete(path)) this.service.host.publish(uri, undefined, []);
  }

  /** No pass may follow, since one would load the model again. */
  private dispose(): void {
    clearTimeout(this.timer);
    this.isDisposed = true;
  }

  /** Now, rather than when the timer would have. */
  publish(extent: Extent = "all"): void {
    if (extent === "all") this.views.clear();
    const order = [...this.viewports.keys()];
    const buffers = this.service.buffers.all().sort((a, b) => order.indexOf(a.path) - order.indexOf(b.path));
    const corpusFiles = buffers.filter((buffer) => this.publishSafely(buffer, extent));
    this.publishProjectFaults();
    // Changes that this pass caused, by reading a file anew, are already in it.
    clearTimeout(this.timer);
    this.timer = extent === "all" ? undefined : setTimeout(() => this.publish(), PAUSE_MS);
    this.urgent = undefined;
    const current = corpusFiles.at(-1);
    if (current) this.service.enter(current.path);
  }

  private refreshLater(): void {
    if (!this.isDisposed) this.timer ??= setTimeout(() => this.publish(), BACKGROUND_DELAY_MS);
  }

  /** Returns whether the document is a corpus file. */
  private publishSafely(buffer: OpenBuffer, extent: Extent): boolean {
    const { uri, version } = buffer;
    try {
      return this.publishFor(buffer, extent);
    } catch (error) {
      if (!(error instanceof UserError)) this.service.host.log(error);
      else if (this.isNews(buffer.path, error.message)) {
        this.service.host.publish(uri, version, [wholeFileDiagnostic(error.message)]);
      }
      return false;
    }
  }

  private publishFor({ path, uri, version }: OpenBuffer, extent: Extent): boolean {
    const { host, workspace, buffers, predictions } = this.service;
    const file = workspace.fileAt(path);
    if (!file) {
      if (this.sent.has(path)) host.paint?.({ uri, version, marks: [], captions: [] });
      this.forget(path, uri);
      return false;
    }
    const view = new FileSuggestions(file, this.service, this.views.get(path), extent === "visible");
    this.views.set(path, view);
    const scene = sceneOf(this.service, view, path, this.viewports.get(path) ?? FIRST_SCREEN);
    predictions.want(
      path,
      scene.searched.map(({ sentence }) => sentence),
    );
    const diagnostics = diagnosticsOf(scene);
    const painting = host.paint && paintingOf(scene, version);
    // The stamp is there because an editor keeps its quick fixes, which edit that file, until diagnostics arrive.
    const content = JSON.stringify([version, buffers.stamp(file.annotationPath), diagnostics, painting]);
    if (!this.isNews(path, content)) return true;
    host.publish(uri, version, diagnostics);
    if (painting) host.paint?.(painting);
    return true;
  }

  private publishProjectFaults(): void {
    const { host, workspace, buffers } = this.service;
    const byPath = groupBy(
      workspace.openProjects.flatMap(({ problems }) => problems),
      ({ path }) => path,
    );
    for (const path of new Set([...this.faultyFiles, ...byPath.keys()])) {
      host.publish(buffers.uriOf(path), undefined, projectDiagnostics(byPath.get(path) ?? []));
    }
    this.faultyFiles = [...byPath.keys()];
  }

  private isNews(path: string, content: string): boolean {
    const isNews = this.sent.get(path) !== content;
    this.sent.set(path, content);
    return isNews;
  }
}
