import { join } from "node:path";
import { UserError } from "../../base/errors";
import { isAtOrUnder } from "../../base/paths";
import { CONFIG_NAME, editableCorpora, loadConfig, readOptionsOf, type Config } from "../../config/config";
import { configSchema } from "../../config/schema";
import type { ReadOptions } from "../../formats/annotatedFile";
import { Audit } from "../../review/audit";
import { DecisionLog } from "../../review/decisions";
import { stampOnDisk, withLowerDrive } from "./paths";

/** A folder's nestling.json and .nestling/. One of these files being damaged does not stop the rest from working. */
export class Project {
  private readonly settings: StoredFile<{ config: Config; readOptions: ReadOptions }>;
  private readonly log: StoredFile<DecisionLog>;
  private readonly audited: StoredFile<Audit>;
  private readonly fallback: { config: Config; readOptions: ReadOptions };

  constructor(readonly root: string) {
    const withOptions = (config: Config): Project["fallback"] => ({ config, readOptions: readOptionsOf(root, config) });
    this.fallback = withOptions(configSchema.parse({}));
    this.settings = new StoredFile(join(root, CONFIG_NAME), (known) => {
      const config = loadConfig(root);
      const reading = ({ columns, nesting, types }: Config): string => JSON.stringify([columns, nesting, types]);
      const last = known ?? this.fallback;
      return reading(last.config) === reading(config) ? { ...last, config } : withOptions(config);
    });
    this.audited = new StoredFile(join(root, ".nestling", "audit.jsonl"), () => new Audit(root));
    this.log = new StoredFile(join(root, ".nestling", "decisions.jsonl"), (known) => {
      known?.refresh();
      return known ?? new DecisionLog(root);
    });
  }

  get config(): Config {
    return (this.settings.valueIfReadable ?? this.fallback).config;
  }

  /** The same object until nestling.json changes how files are read. */
  get readOptions(): ReadOptions {
    return (this.settings.valueIfReadable ?? this.fallback).readOptions;
  }

  /** @throws UserError when the file is unreadable or from a newer version. */
  get decisions(): DecisionLog {
    return this.log.value;
  }

  get decisionsIfReadable(): DecisionLog | undefined {
    return this.log.valueIfReadable;
  }

  get audit(): Audit | undefined {
    return this.audited.valueIfReadable;
  }

  /** Where nestling.json is damaged, what it says of columns and nesting is unknown, so no edit can be trusted. */
  requireConfig(): void {
    void this.settings.value;
  }

  /** What is wrong with each of the project's files. Lines count from 1. */
  get faults(): { path: string; problems: readonly { line: number; message: string }[] }[] {
    const byLine = [[], this.decisionsIfReadable?.problems, this.audit?.problems];
    return [this.settings, this.log, this.audited].map(({ path, error }, index) => ({
      path,
      problems: error ? [{ line: 1, message: error.message }] : byLine[index]!,
    }));
  }

  /** The files and folders of each corpus in nestling.json, as far as they lie in this project. */
  get corpora(): string[][] {
    return editableCorpora(this.root, this.config).map((parts) => parts.map(withLowerDrive));
  }

  configuredCorpusOf(path: string): string[] | undefined {
    return this.corpora.find((parts) => parts.some((part) => isAtOrUnder(path, part)));
  }
}

/** Loads a file again whenever it has changed on disk. */
class StoredFile<Value> {
  private stamp: string | undefined;
  private outcome: { value?: Value; error?: UserError } = {};

  constructor(
    readonly path: string,
    private readonly load: (known: Value | undefined) => Value,
  ) {}

  get value(): Value {
    const { value, error } = this.current();
    if (error) throw error;
    return value!;
  }

  get valueIfReadable(): Value | undefined {
    return this.current().value;
  }

  get error(): UserError | undefined {
    return this.current().error;
  }

  private current(): StoredFile<Value>["outcome"] {
    const stamp = stampOnDisk(this.path);
    if (stamp === this.stamp) return this.outcome;
    try {
      this.outcome = { value: this.load(this.outcome.value) };
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.outcome = { error };
    }
    this.stamp = stamp;
    return this.outcome;
  }
}
