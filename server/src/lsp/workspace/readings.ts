import { dirname } from "node:path";
import { Emitter } from "vscode-languageserver";
import { foldersAbove } from "../../base/paths";
import type { AnnotatedFile, ReadOptions } from "../../formats/annotatedFile";
import type { FileSource } from "../../formats/files";
import { openAnnotated } from "../../formats/open";
import type { Buffers } from "./buffers";

interface Reading {
  readonly file: AnnotatedFile | undefined;
  readonly options: ReadOptions;
  /** Each file and folder that the reader looked at, with its stamp then. */
  readonly sources: ReadonlyMap<string, string>;
}

/** Reads annotated files through the open buffers, and reads one again only when something it rests on has changed. */
export class Readings {
  private readonly replaced = new Emitter<{ before: AnnotatedFile | undefined; after: AnnotatedFile | undefined }>();
  readonly onDidReplace = this.replaced.event;
  private readonly byPath = new Map<string, Reading>();

  constructor(
    private readonly buffers: Buffers,
    private readonly optionsFor: (path: string) => ReadOptions,
  ) {}

  /** Either member of a pair gives the same object. Undefined for an ordinary file. */
  get(path: string): AnnotatedFile | undefined {
    const known = this.byPath.get(path);
    const options = this.optionsFor(path);
    if (known?.options === options && this.isCurrent(known)) return known.file;

    const reading = this.read(path, options, known?.file);
    const { file } = reading;
    for (const member of file ? [path, file.textPath, file.annotationPath] : [path]) this.byPath.set(member, reading);
    if (file ?? known?.file) this.replaced.fire({ before: known?.file, after: file });
    return file;
  }

  /** Whether the file has changed since it was last asked for. */
  isStale(path: string): boolean {
    const known = this.byPath.get(path);
    return known !== undefined && !this.isCurrent(known);
  }

  /** Reads again whatever rests on these files or folders. */
  refresh(changed: readonly string[]): void {
    const exactly = new Set(changed.flatMap((path) => [path, dirname(path)]));
    const gone = new Set(changed.filter((path) => this.buffers.stamp(path) === ""));
    const isChanged = (path: string): boolean =>
      exactly.has(path) || (gone.size > 0 && foldersAbove(path).some((folder) => gone.has(folder)));
    for (const [path, { sources }] of [...this.byPath]) if ([...sources.keys()].some(isChanged)) this.get(path);
  }

  refreshAll(): void {
    for (const path of [...this.byPath.keys()]) this.get(path);
  }

  private isCurrent({ sources }: Reading): boolean {
    for (const [path, stamp] of sources) if (this.buffers.stamp(path) !== stamp) return false;
    return true;
  }

  private read(path: string, options: ReadOptions, previous: AnnotatedFile | undefined): Reading {
    const sources = new Map<string, string>();
    const noted = (source: string): string => {
      sources.set(source, this.buffers.stamp(source));
      return source;
    };
    const files: FileSource = {
      read: (source) => this.buffers.read(noted(source)),
      list: (folder) => this.buffers.list(noted(folder)),
    };
    const file = openAnnotated(noted(path), files, { ...options, previous });
    // JSONL is for exchange with other programs, and takes no edits.
    return { file: file?.format === "jsonl" ? undefined : file, options, sources };
  }
}
