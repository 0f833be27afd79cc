import { EventEmitter } from "node:events";
import { join } from "node:path";
import type { TextDocumentContentChangeEvent } from "vscode-languageserver";
import { messageOf, UserError } from "../base/errors";
import { absolutePath, isAtOrUnder, projectPath } from "../base/paths";
import { CONFIG_NAME, updateConfig } from "../config/config";
import { takeBack } from "../editing/inverse";
import type { Step } from "../editing/step";
import { Writer, type Applied, type ApplyOptions } from "../editing/writer";
import { ActiveModel } from "../prediction/activeModel";
import { Predictions } from "../prediction/predictions";
import type { Corpus } from "../project/corpus";
import type { Project } from "../project/project";
import { Workspace } from "../project/workspace";
import type { LineRange, Settings } from "../protocol/editor";
import type { Predictor } from "../protocol/predictor";
import type { Review } from "../review/review";
import { EditedTexts } from "./editedTexts";
import type { Host } from "./host";
import { OpenDocuments } from "./openDocuments";
import { PartialUndo } from "./partialUndo";
import { Reviews } from "./reviews";
import { parseSettings } from "./settings";
import { Buffers } from "./workspace/buffers";
import { pathOf } from "./workspace/paths";

export interface ServiceOptions {
  readonly host: Host;
  /** The folders open in the editor. */
  readonly folders: readonly string[];
  readonly trusted: boolean;
  readonly settings: unknown;
  /** Whether the editor takes edits that name the version they were made for. */
  readonly versionedEdits: boolean;
  readonly startPredictor: (directory: string, settings: Settings) => Promise<Predictor>;
}

/** Whose suggestions must be worked out anew at once, from the least to the most. The rest follow when the user pauses. */
export const extents = ["edited", "visible", "all"] as const;
export type Extent = (typeof extents)[number];

interface Events {
  /** Something that suggestions rest on has changed: a file, a decision, a setting or the model. */
  change: [];
  /** The user has done something, and waits to see it. */
  act: [Extent];
  look: [path: string, visible: readonly LineRange[]];
  close: [path: string, uri: string];
  dispose: [];
}

/** The core, set up for an editor, with no connection. Features, commands and panels answer from it. */
export class Service extends EventEmitter<Events> {
  readonly host: Host;
  readonly buffers = new Buffers();
  readonly workspace: Workspace;
  readonly model: ActiveModel;
  readonly predictions: Predictions;
  readonly documents: OpenDocuments;
  readonly writer: Writer;
  readonly reviews: Reviews;
  trusted: boolean;
  settings: Settings;
  /** The corpus file that the user was last seen in. */
  lastPath: string | undefined;
  private lastAction: Promise<unknown> = Promise.resolve();
  private readonly recovered = new WeakSet<Project>();
  private readonly partialUndo = new PartialUndo();
  readonly editedTexts: EditedTexts;
  private isActing = false;

  constructor({ host, folders, trusted, settings, versionedEdits, startPredictor }: ServiceOptions) {
    super();
    this.host = host;
    this.trusted = trusted;
    this.settings = parseSettings(settings);
    this.workspace = new Workspace({ files: this.buffers, folders, onError: (error) => host.log(error) });
    this.editedTexts = new EditedTexts(this.workspace);
    this.model = new ActiveModel((directory) => startPredictor(directory, this.settings));
    this.predictions = new Predictions(this.model);
    this.reviews = new Reviews(this.predictions);
    this.documents = new OpenDocuments(this.buffers, host, versionedEdits, () => this.emit("change"));
    this.writer = new Writer(this.workspace, this.documents, () => this.settings.author);
    this.workspace.on("change", () => this.emit("change"));
    this.model.on("change", (status) => {
      host.showModel(status);
      this.emit("change");
    });
  }

  /** That of the corpus file last worked in, or else that of the editor's first folder. */
  get project(): Project | undefined {
    const [folder] = this.workspace.folders;
    const path = this.lastPath ?? (folder && join(folder, CONFIG_NAME));
    return path === undefined ? undefined : this.workspace.projectOf(path);
  }

  get root(): string | undefined {
    return this.project?.root;
  }

  get activeModel(): string | undefined {
    const { project } = this;
    const named = project?.config.model;
    return project && named !== undefined ? absolutePath(project.root, named) : undefined;
  }

  reviewOf(corpus: Corpus): Review {
    return this.reviews.reviewOf(corpus, this.writer.authorIn(corpus.project), this.settings.threshold ?? undefined);
  }

  /** Runs actions one at a time and in the order asked, so that none plans on what another is still changing. */
  exclusively<Result>(action: () => Promise<Result> | Result): Promise<Result> {
    const result = this.lastAction
      .then(() => {
        this.isActing = true;
        return action();
      })
      .finally(() => {
        this.isActing = false;
        this.emit("change");
        this.emit("act", "visible");
      });
    this.lastAction = result.catch(() => {});
    return result;
  }

  /** Applies a step to the project of a file. Call it within `exclusively`. */
  async apply(path: string, step: Step, options?: ApplyOptions): Promise<Applied> {
    const applied = await this.writer.apply(this.workspace.projectOf(path), step, options);
    this.partialUndo.watch(applied, (each) => this.buffers.get(each)?.shown.length ?? NaN);
    return applied;
  }

  open(uri: string, version: number, text: string): void {
    const path = pathOf(uri);
    if (path === undefined) return;
    this.buffers.open(path, uri, version, text);
    this.emit("act", "all");
  }

  change(uri: string, version: number, changes: TextDocumentContentChangeEvent[]): void {
    const buffer = this.buffers.get(pathOf(uri) ?? "");
    if (!buffer) return;
    if (!buffer.unsaved) this.editedTexts.willEdit(buffer.path);
    buffer.update(changes, version);
    this.emit("act", "edited");
    const undone = this.partialUndo.check(buffer.path, buffer.shown);
    if (!undone || this.isActing) return;
    const project = this.workspace.projectOf(buffer.path);
    this.inBackground(async () => {
      if (await this.host.offer(undone.question, "Undo it everywhere"))
        await this.exclusively(() => takeBack(this.writer, project, undone.step));
    });
  }

  saved(uri: string): void {
    const path = pathOf(uri);
    if (path === undefined) return;
    this.filesChanged([path]);
    const step = this.editedTexts.didSave(path);
    if (step) this.inBackground(() => this.exclusively(() => this.apply(path, step)));
  }

  close(uri: string): void {
    const path = pathOf(uri);
    if (path === undefined) return;
    this.buffers.close(path);
    this.emit("close", path, uri);
    this.filesChanged([path]);
  }

  /** These lines of a document are on screen. */
  look(uri: string, visible: readonly LineRange[]): void {
    const path = pathOf(uri);
    if (path !== undefined) this.emit("look", path, visible);
  }

  /** For what nobody waits for. A failure becomes a message. */
  inBackground(action: () => Promise<unknown>): void {
    action().catch((error: unknown) => this.host.tell("error", messageOf(error)));
  }

  /** The user is in this corpus file, so its project's model is the one to suggest with. */
  enter(path: string): void {
    this.lastPath = path;
    this.followConfig();
  }

  filesChanged(paths: readonly string[]): void {
    // Training writes there several times a second.
    const relevant = paths.filter((path) => !/[\\/](\.git|\.nestling[\\/](runs|journal))[\\/]/.test(path));
    if (relevant.length === 0) return;
    this.workspace.refresh(relevant);
    this.followConfig();
    this.emit("change");
  }

  configure(section: unknown): void {
    const runtime = (): string => JSON.stringify([this.settings.device, this.settings.nodePath, this.settings.threads]);
    const before = runtime();
    this.settings = parseSettings(section);
    if (runtime() !== before) this.model.unload();
    this.followConfig();
    this.emit("change");
  }

  grantTrust(): void {
    this.trusted = true;
    this.followConfig();
  }

  /** Without a directory, goes back to the lexicon alone. */
  async activateModel(directory: string | undefined): Promise<void> {
    const { root } = this;
    if (!this.trusted) throw new UserError("A model cannot be loaded in an untrusted workspace.", "Trust it first.");
    if (!root) throw new UserError("There is no project to name the model in.", "Open a folder or a corpus file.");
    // A folder that is no model is refused here, before nestling.json is touched.
    if (directory !== undefined) await this.model.replaceWith(absolutePath(directory));
    const inside = directory !== undefined && isAtOrUnder(directory, root);
    updateConfig(root, ["model"], inside ? projectPath(root, directory) : directory);
    this.followConfig();
  }

  dispose(): void {
    this.emit("dispose");
    this.model.unload();
  }

  /** Loads the model that nestling.json names, once there is a corpus file to suggest in. */
  private followConfig(): void {
    const { project } = this;
    if (!this.trusted) return this.model.unload("untrusted");
    if (project && !this.recovered.has(project)) {
      this.recovered.add(project);
      this.inBackground(() => this.exclusively(() => this.writer.recover(project)));
    }
    const directory = this.activeModel;
    if (directory === undefined) this.model.unload();
    else if (directory !== this.model.directory && this.lastPath) this.model.load(directory);
  }
}
