import { EventEmitter } from "node:events";
import { basename, dirname, join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { getOrCreate } from "../base/collections";
import { UserError } from "../base/errors";
import { absolutePath, isAtOrUnder, stampOnDisk } from "../base/paths";
import { CONFIG_NAME, findRoot } from "../config/config";
import type { AnnotatedFile, ReadOptions } from "../formats/annotatedFile";
import { projectFiles } from "../config/projectFiles";
import { Corpus } from "./corpus";
import type { FileLabels } from "./labels";
import { Project } from "./project";
import { Readings, type WorkingFiles } from "./readings";
import { isInUnnamedRelease } from "./releases";
import { inScope, pathsIn, scopeOf, type Scope } from "./scope";

export interface WorkspaceOptions {
  readonly files?: WorkingFiles;
  /** Each is the project of the files under it that have no nestling.json or .nestling/ above them. */
  readonly folders?: readonly string[];
  readonly onError?: (error: unknown) => void;
}

const onDisk: WorkingFiles = { ...projectFiles, stamp: stampOnDisk };

/** Annotated files as they stand now, grouped into projects and corpora. It emits `change` when a corpus has changed. */
export class Workspace extends EventEmitter<{ change: [] }> {
  readonly files: WorkingFiles;
  readonly folders: readonly string[];
  private readonly onError: WorkspaceOptions["onError"];
  private readonly readings: Readings;
  private readonly projects = new Map<string, Project>();
  private readonly rootsByFolder = new Map<string, string>();
  private readonly corpora = new Map<string, { scope: Scope; corpus: Corpus }>();
  /** What a command's options say about a file, and that joined with its project's settings. */
  private readonly stated = new Map<string, { options: ReadOptions; joined?: [ReadOptions, ReadOptions] }>();

  constructor({ files = onDisk, folders = [], onError }: WorkspaceOptions = {}) {
    super();
    [this.files, this.folders, this.onError] = [files, folders, onError];
    this.readings = new Readings(files, (path) => this.optionsFor(path));
    this.readings.on("replace", (before, after) => {
      for (const { scope, corpus } of this.corpora.values()) {
        if (before && before.textPath !== after?.textPath) corpus.remove(before.textPath);
        if (after && this.belongs(after, scope, corpus)) corpus.put(after);
      }
      this.emit("change");
    });
  }

  /**
   * The annotated file or pair that a path belongs to, as it stands now. Undefined for an ordinary file.
   * @param options How to read it from now on, beyond what its project says.
   */
  fileAt(given: string, options?: ReadOptions): AnnotatedFile | undefined {
    const path = options ? absolutePath(given) : given;
    if (options) this.stated.set(path, { options });
    const file = this.readings.get(path);
    if (options && file)
      for (const half of [file.textPath, file.annotationPath]) this.stated.set(half, this.stated.get(path)!);
    return file;
  }

  labelsOf(file: AnnotatedFile): FileLabels {
    return this.projectOf(file.textPath).labelsOf(file);
  }

  /** Whether the file has changed since `fileAt` last gave it, so that edits planned on it no longer fit. */
  isStale(path: string): boolean {
    return this.readings.isStale(path);
  }

  /** It depends on the path alone. Without a marker above it or a folder around it, it is the file's own folder. */
  projectOf(path: string): Project {
    const root = getOrCreate(this.rootsByFolder, dirname(path), () => {
      const opened = this.folders.filter((folder) => isAtOrUnder(path, folder)).sort((a, b) => b.length - a.length);
      return findRoot(dirname(path)) ?? opened[0] ?? dirname(path);
    });
    return getOrCreate(this.projects, root, () => new Project(root));
  }

  /** That of a file, or of the files in a folder, as a command is given them. */
  projectAt(given: string): Project {
    const path = absolutePath(given);
    return this.projectOf(this.files.list(path) ? join(path, CONFIG_NAME) : path);
  }

  get openProjects(): Project[] {
    return [...this.projects.values()];
  }

  /** Holds the file at once. Its other files are read in the background, the first time it is asked for. */
  corpusOf(file: AnnotatedFile): Corpus {
    const project = this.projectOf(file.textPath);
    return this.corpusIn(scopeOf(file, project, this.files), project, [file]);
  }

  /** For a command: the corpus that nestling.json puts these files of one project in, or else just these files. */
  corpusAround(files: readonly AnnotatedFile[]): Corpus {
    const project = this.projectOf(files[0]!.textPath);
    const scopes =
      Object.keys(project.config.corpora).length > 0 ? files.map((file) => scopeOf(file, project, this.files)) : [];
    const listed = scopes.flatMap(({ parts, root }) => (root === undefined ? [] : parts));
    const named = new Set(files.map(({ textPath }) => textPath));
    return this.corpusIn(
      { parts: [...new Set(listed)], withSubfolders: true, root: project.root, named },
      project,
      files,
    );
  }

  /** Those of its corpora that have been read so far. */
  filesIn(project: Project): AnnotatedFile[] {
    return [
      ...new Set([...this.corpora.values()].flatMap(({ corpus }) => (corpus.project === project ? corpus.files : []))),
    ];
  }

  /** Waits for the whole corpus and checks each file against the disk, which not every editor watches for us. */
  async currentFilesOf(corpus: Corpus): Promise<AnnotatedFile[]> {
    await corpus.loaded;
    return corpus.files.flatMap(({ textPath }) => this.fileAt(textPath) ?? []);
  }

  /** Takes in files and folders that were created, changed or deleted. */
  refresh(paths: readonly string[]): void {
    if (paths.some((path) => basename(path) === CONFIG_NAME)) {
      this.rootsByFolder.clear();
      this.readings.refreshAll();
    }
    for (const project of this.projects.values()) project.filesMoved();
    this.readings.refresh(paths);
    for (const { scope, corpus } of this.corpora.values()) {
      corpus.loadWith(this.load(corpus, scope, pathsIn(scope, this.files, paths)));
    }
  }

  /** For when any file may have changed. */
  refreshAll(): void {
    this.readings.refreshAll();
  }

  private corpusIn(scope: Scope, project: Project, files: readonly AnnotatedFile[]): Corpus {
    const key = JSON.stringify([project.root, scope, [...(scope.named ?? [])]]);
    const { corpus } = getOrCreate(this.corpora, key, () => {
      const corpus = new Corpus(project).on("load", () => this.emit("change"));
      for (const file of files) corpus.put(file);
      corpus.loadWith(this.load(corpus, scope, pathsIn(scope, this.files)));
      return { scope, corpus };
    });
    return corpus;
  }

  /** A folder of the corpus may hold another project, whose files have their own decisions. */
  private belongs(file: AnnotatedFile, scope: Scope, { project }: Corpus): boolean {
    return (
      inScope(scope, file) &&
      this.projectOf(file.textPath) === project &&
      !isInUnnamedRelease(file, [...scope.parts, ...(scope.named ?? [])], this.files)
    );
  }

  /** One file a turn, so that keystrokes are answered in between. */
  private async load(corpus: Corpus, scope: Scope, paths: Iterable<string>): Promise<void> {
    await nextTurn();
    for (const path of paths) {
      try {
        const file = this.fileAt(path);
        if (file && this.belongs(file, scope, corpus)) corpus.put(file);
      } catch (error) {
        // The user hears of an unreadable file on opening it. Here it only adds nothing to the lexicon.
        if (!(error instanceof UserError)) this.onError?.(error);
      }
      await nextTurn();
    }
  }

  private optionsFor(path: string): ReadOptions {
    const { readOptions } = this.projectOf(path);
    const stated = this.stated.get(path);
    if (!stated) return readOptions;
    const given = Object.entries(stated.options).filter(([, value]) => value !== undefined);
    if (stated.joined?.[0] !== readOptions)
      stated.joined = [readOptions, { ...readOptions, ...Object.fromEntries(given) }];
    return stated.joined[1];
  }
}
