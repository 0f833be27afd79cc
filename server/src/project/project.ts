import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { getOrCreate, sameItems } from "../base/collections";
import { UserError } from "../base/errors";
import { absolutePath, isAtOrUnder, projectPath, stampOnDisk } from "../base/paths";
import { CONFIG_NAME, editableCorpora, loadConfig, readOptionsOf, type Config } from "../config/config";
import { configSchema } from "../config/schema";
import { PROJECT_FOLDER } from "../decisions/folder";
import type { Decision, LineProblem } from "../decisions/lines";
import { DecisionLog } from "../decisions/log";
import { Placement } from "../decisions/placement";
import type { AnnotatedFile, ReadOptions } from "../formats/annotatedFile";
import { diskFiles } from "../formats/files";
import { FileLabels } from "./labels";
import { splitByName, splitNamedIn, splitNames, type Split } from "./splits";

interface Settings {
  readonly config: Config;
  readonly readOptions: ReadOptions;
}

const NO_DECISIONS: readonly Decision[] = [];

/** A folder with its nestling.json and its decisions. Both are read again whenever they have changed on disk. */
export class Project {
  private settings: Settings;
  private configStamp = "";
  private configError: UserError | undefined;
  private log: DecisionLog | undefined;
  private logError: UserError | undefined;
  private strays: { revision: number; lists: (readonly Decision[])[] } | undefined;
  private readonly names = new Map<string, string>();
  private readonly splits = new Map<string, Split>();
  /** The latest of each file, which the next one goes on from. */
  private readonly placements = new Map<string, Placement>();
  private readonly labels = new WeakMap<AnnotatedFile, { from: readonly unknown[]; labels: FileLabels }>();

  constructor(readonly root: string) {
    this.settings = this.settingsFrom(configSchema.parse({}));
  }

  /** The defaults while nestling.json is damaged. */
  get config(): Config {
    return this.currentSettings().config;
  }

  /** The same object until nestling.json changes how files are read. */
  get readOptions(): ReadOptions {
    return this.currentSettings().readOptions;
  }

  /** @throws UserError when a file of them is unreadable or from a newer version. */
  get decisions(): DecisionLog {
    const log = this.readLog();
    if (!log) throw this.logError!;
    return log;
  }

  /** Where nestling.json or the log cannot be read, the labels are unknown, so no result or edit can be trusted. */
  requireReadable(): void {
    this.currentSettings();
    if (this.configError) throw this.configError;
    void this.decisions;
  }

  /** What is wrong with the project's own files. */
  get problems(): LineProblem[] {
    this.currentSettings();
    const whole = (name: string, error: UserError | undefined): LineProblem[] =>
      error ? [{ path: join(this.root, name), line: 1, message: error.message }] : [];
    const byLine = this.readLog()?.problems ?? [];
    return [
      ...whole(CONFIG_NAME, this.configError),
      ...whole(join(PROJECT_FOLDER, "decisions.jsonl"), this.logError),
      ...byLine,
    ];
  }

  /** The one reader of labels. The same object until the file or its decisions change. */
  labelsOf(file: AnnotatedFile): FileLabels {
    return this.labelsOfEach([file])[0]!;
  }

  labelsOfEach(files: readonly AnnotatedFile[]): FileLabels[] {
    const log = this.readLog();
    const strays = log ? this.straysIn(log) : [];
    return files.map((file) => {
      const name = this.nameOf(file);
      const own = log?.about(name) ?? NO_DECISIONS;
      const others = strays.filter((list) => list !== own && this.mayBeRenamed(list[0]!.file, file));
      const known = this.labels.get(file);
      if (known && sameItems(known.from, [own, ...others])) return known.labels;
      const labels = new FileLabels(file, new Placement(file.documents, own, others, this.placements.get(name)));
      this.placements.set(name, labels.placement);
      this.labels.set(file, { from: [own, ...others], labels });
      return labels;
    });
  }

  /** The decisions about files that no longer exist, by file. */
  get strayDecisions(): (readonly Decision[])[] {
    return this.straysIn(this.decisions);
  }

  /** As the log names it. */
  nameOf({ textPath }: AnnotatedFile): string {
    return getOrCreate(this.names, textPath, () => projectPath(this.root, textPath));
  }

  /** A file that is listed twice is held out. */
  splitOf({ textPath, annotationPath }: AnnotatedFile): Split {
    const corpora = Object.values(this.config.corpora);
    return getOrCreate(this.splits, textPath, () => {
      const lists = (part: string): boolean =>
        [textPath, annotationPath].some((path) => isAtOrUnder(path, resolve(this.root, part)));
      const listed = splitNames.findLast((split) => corpora.some((corpus) => corpus[split].some(lists)));
      return listed ?? splitByName(textPath, this.root, diskFiles);
    });
  }

  /** The files and folders of each corpus in nestling.json, as far as they lie in this project. */
  get corpora(): string[][] {
    return editableCorpora(this.root, this.config).map((parts) => parts.map((part) => absolutePath(part)));
  }

  configuredCorpusOf(path: string): string[] | undefined {
    return this.corpora.find((parts) => parts.some((part) => isAtOrUnder(path, part)));
  }

  /** Files have come or gone, which may change the split that a name implies, and whose decisions are strays. */
  filesMoved(): void {
    this.splits.clear();
    this.strays = undefined;
  }

  /** Splits may share a sentence, and a decision about one of them must not pass to another. */
  private mayBeRenamed(lostName: string, file: AnnotatedFile): boolean {
    const lost = lostName.split("/").map(splitNamedIn).findLast(Boolean);
    const isUnnamed = this.splitOf(file) === "train" && !this.nameOf(file).split("/").some(splitNamedIn);
    return lost === undefined || isUnnamed || lost === this.splitOf(file);
  }

  private straysIn(log: DecisionLog): (readonly Decision[])[] {
    const isStray = (name: string): boolean => !existsSync(resolve(this.root, name));
    if (this.strays?.revision !== log.revision) {
      this.strays = { revision: log.revision, lists: log.fileNames.filter(isStray).map((name) => log.about(name)) };
    }
    return this.strays.lists;
  }

  private readLog(): DecisionLog | undefined {
    try {
      (this.log ??= new DecisionLog(this.root)).refresh();
      this.logError = undefined;
      return this.log;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.logError = error;
      return undefined;
    }
  }

  private currentSettings(): Settings {
    const stamp = stampOnDisk(join(this.root, CONFIG_NAME));
    if (stamp === this.configStamp) return this.settings;
    let config = configSchema.parse({});
    try {
      config = loadConfig(this.root);
      this.configError = undefined;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.configError = error;
    }
    const reading = (all: Config): string =>
      JSON.stringify({ ...all, corpora: 0, rules: 0, model: 0, annotators: 0, overlap: 0 });
    const isReadAlike = reading(config) === reading(this.settings.config);
    this.settings = isReadAlike ? { ...this.settings, config } : this.settingsFrom(config);
    this.configStamp = stamp;
    this.splits.clear();
    return this.settings;
  }

  private settingsFrom(config: Config): Settings {
    return { config, readOptions: readOptionsOf(this.root, config) };
  }
}
