import { join, relative, resolve, sep } from "node:path";
import { Emitter, type TextDocumentContentChangeEvent } from "vscode-languageserver";
import { UserError } from "../base/errors";
import { isAtOrUnder } from "../base/paths";
import { CONFIG_NAME, updateConfig } from "../config/config";
import type { AnnotatedFile } from "../formats/annotatedFile";
import type { FileSource } from "../formats/files";
import type { LineRange, Settings } from "../protocol/editor";
import type { Predictor } from "../protocol/predictor";
import { Bulk } from "./editing/bulk";
import { Decider } from "./editing/decider";
import { Delivery } from "./editing/delivery";
import { HandEdits } from "./editing/handEdits";
import { History } from "./editing/history";
import { NestingRules } from "./editing/nestingRules";
import type { Host } from "./host";
import { ActiveModel } from "./model/activeModel";
import { Predictions } from "./model/predictions";
import { Publisher } from "./publisher";
import { Review } from "./review/review";
import type { Services } from "./services";
import { parseSettings } from "./settings";
import { FileSuggestions } from "./suggestions";
import { pathOf, withLowerDrive } from "./workspace/paths";
import type { Project } from "./workspace/project";
import { Workspace } from "./workspace/workspace";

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

/** The language server's state, with no connection. The functions in features/ answer requests from it. */
export class Service implements Services {
  private readonly changed = new Emitter<void>();
  /** Something that suggestions rest on has changed: a file, a decision, a setting or the model. */
  readonly onDidChange = this.changed.event;
  readonly host: Host;
  readonly workspace: Workspace;
  readonly model: ActiveModel;
  readonly predictions: Predictions;
  readonly history = new History();
  readonly delivery: Delivery;
  readonly decider: Decider;
  readonly handEdits: HandEdits;
  readonly nestingRules = new NestingRules(this);
  readonly publisher: Publisher;
  readonly bulk: Bulk;
  readonly review: Review;
  trusted: boolean;
  settings: Settings;
  /** The corpus file that the user was last seen in. */
  lastPath: string | undefined;
  private lastAction: Promise<unknown> = Promise.resolve();

  constructor({ host, folders, trusted, settings, versionedEdits, startPredictor }: ServiceOptions) {
    this.host = host;
    this.trusted = trusted;
    this.settings = parseSettings(settings);
    this.workspace = new Workspace(folders, (error) => host.log(error));
    this.model = new ActiveModel((directory) => startPredictor(directory, this.settings));
    this.predictions = new Predictions(this.model);
    this.delivery = new Delivery(this.workspace.buffers, host, versionedEdits, (path) => this.filesChanged([path]));
    this.bulk = new Bulk(this.workspace, this.delivery, this.history, host, (paths) => this.filesChanged(paths));
    this.decider = new Decider(this.workspace, this.delivery, this.bulk, this.history, host);
    this.handEdits = new HandEdits(this.workspace, this.delivery, this.history, this.decider);
    this.review = new Review(this);
    this.publisher = new Publisher(this);
    this.workspace.onDidChange(() => void this.changed.fire());
    this.model.onDidChange((status) => {
      host.showModel(status);
      this.changed.fire();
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
    return project && named !== undefined ? withLowerDrive(resolve(project.root, named)) : undefined;
  }

  get files(): FileSource {
    return this.workspace.buffers;
  }

  suggestionsFor(file: AnnotatedFile, predictions: Pick<Predictions, "cached"> = this.predictions): FileSuggestions {
    const { workspace, settings, review } = this;
    return new FileSuggestions(file, { workspace, settings, review, predictions });
  }

  /** Runs actions that change files one at a time, so that none plans on what another is still changing. */
  exclusively<Result>(action: () => Promise<Result> | Result): Promise<Result> {
    const result = this.lastAction.then(action).finally(() => {
      this.changed.fire();
      this.publisher.refresh("visible");
    });
    this.lastAction = result.catch(() => {});
    return result;
  }

  open(uri: string, version: number, text: string): void {
    const path = pathOf(uri);
    if (path === undefined) return;
    this.workspace.buffers.open(path, uri, version, text);
    this.publisher.refresh();
  }

  change(uri: string, version: number, changes: TextDocumentContentChangeEvent[]): void {
    this.workspace.buffers.get(pathOf(uri) ?? "")?.update(changes, version);
    this.publisher.refresh("edited");
  }

  close(uri: string): void {
    const path = pathOf(uri);
    if (path === undefined) return;
    this.workspace.buffers.close(path);
    this.publisher.forget(path, uri);
    this.filesChanged([path]);
  }

  /** These lines of a document are on screen. */
  look(uri: string, visible: readonly LineRange[]): void {
    const path = pathOf(uri);
    if (path !== undefined) this.publisher.look(path, visible);
  }

  /** The user is in this corpus file, so its project's model is the one to suggest with. */
  enter(path: string): void {
    this.lastPath = path;
    this.followConfig();
  }

  filesChanged(paths: readonly string[]): void {
    // Training writes there several times a second.
    const relevant = paths.filter((path) => !/[\\/](\.git|\.nestling[\\/]runs)[\\/]/.test(path));
    if (relevant.length === 0) return;
    this.workspace.refresh(relevant);
    this.followConfig();
    this.changed.fire();
  }

  auditChanged(): void {
    this.changed.fire();
  }

  configure(section: unknown): void {
    const runtime = (): string => JSON.stringify([this.settings.device, this.settings.nodePath, this.settings.threads]);
    const before = runtime();
    this.settings = parseSettings(section);
    if (runtime() !== before) this.model.unload();
    this.followConfig();
    this.changed.fire();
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
    if (directory !== undefined) await this.model.replaceWith(withLowerDrive(directory));
    const inside = directory !== undefined && isAtOrUnder(directory, root);
    updateConfig(root, ["model"], inside ? relative(root, directory).replaceAll(sep, "/") : directory);
    this.followConfig();
  }

  dispose(): void {
    this.publisher.dispose();
    this.model.unload();
  }

  /** Loads the model that nestling.json names, once there is a corpus file to suggest in. */
  private followConfig(): void {
    const { project } = this;
    if (!this.trusted) return this.model.unload("untrusted");
    if (project) this.bulk.recover(project);
    const directory = this.activeModel;
    if (directory === undefined) this.model.unload();
    else if (directory !== this.model.directory && this.lastPath) this.model.load(directory);
  }
}
