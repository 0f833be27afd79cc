import { basename, dirname } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { Emitter } from "vscode-languageserver";
import { getOrCreate } from "../../base/collections";
import { UserError } from "../../base/errors";
import { isAtOrUnder } from "../../base/paths";
import { CONFIG_NAME, findRoot } from "../../config/config";
import type { AnnotatedFile } from "../../formats/annotatedFile";
import { Buffers } from "./buffers";
import { Corpus } from "./corpus";
import { Project } from "./project";
import { Readings } from "./readings";
import { inScope, pathsIn, scopeOf, type Scope } from "./scope";

/** The annotated files that the user works on, grouped into corpora and projects. */
export class Workspace {
  private readonly changed = new Emitter<void>();
  /** A corpus has gained, lost or changed a file. */
  readonly onDidChange = this.changed.event;
  readonly buffers = new Buffers();
  private readonly readings = new Readings(this.buffers, (path) => this.projectOf(path).readOptions);
  private readonly projects = new Map<string, Project>();
  private readonly rootsByFolder = new Map<string, string>();
  private readonly corpora = new Map<string, { scope: Scope; corpus: Corpus }>();

  constructor(
    readonly folders: readonly string[],
    private readonly log: (error: unknown) => void,
  ) {
    this.readings.onDidReplace(({ before, after }) => {
      for (const { scope, corpus } of this.corpora.values()) {
        if (before && before.textPath !== after?.textPath) corpus.remove(before.textPath);
        if (after && inScope(scope, after)) corpus.put(after);
      }
      this.changed.fire();
    });
  }

  /** The annotated file or pair that a path belongs to, as it stands now. Undefined for an ordinary file. */
  fileAt(path: string): AnnotatedFile | undefined {
    return this.readings.get(path);
  }

  /** Whether the file has changed since `fileAt` last gave it, so that edits planned on it no longer fit. */
  isStale(path: string): boolean {
    return this.readings.isStale(path);
  }

  /** Without a nestling.json or .nestling/ above the path, its project is the editor's folder, or else its own. */
  projectOf(path: string): Project {
    const root = getOrCreate(this.rootsByFolder, dirname(path), () => {
      const opened = this.folders.filter((folder) => isAtOrUnder(path, folder)).sort((a, b) => b.length - a.length);
      return findRoot(dirname(path)) ?? opened[0] ?? dirname(path);
    });
    return getOrCreate(this.projects, root, () => new Project(root));
  }

  get openProjects(): Project[] {
    return [...this.projects.values()];
  }

  /** Holds the file at once. Its other files are read in the background, the first time it is asked for. */
  corpusOf(file: AnnotatedFile): Corpus {
    const scope = scopeOf(file, this.projectOf(file.textPath), this.buffers);
    const { corpus } = getOrCreate(this.corpora, JSON.stringify(scope), () => {
      const corpus = new Corpus(() => void this.changed.fire());
      corpus.put(file);
      corpus.loadWith(this.load(corpus, scope, pathsIn(scope, this.buffers)));
      return { scope, corpus };
    });
    return corpus;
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
    this.readings.refresh(paths);
    for (const { scope, corpus } of this.corpora.values()) {
      corpus.loadWith(this.load(corpus, scope, pathsIn(scope, this.buffers, paths)));
    }
  }

  /** One file a turn, so that keystrokes are answered in between. */
  private async load(corpus: Corpus, scope: Scope, paths: Iterable<string>): Promise<void> {
    await nextTurn();
    for (const path of paths) {
      try {
        const file = this.fileAt(path);
        if (file && inScope(scope, file)) corpus.put(file);
      } catch (error) {
        // The user hears of an unreadable file on opening it. Here it only adds nothing to the lexicon.
        if (!(error instanceof UserError)) this.log(error);
      }
      await nextTurn();
    }
  }
}
