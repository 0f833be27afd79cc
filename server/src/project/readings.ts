import { EventEmitter } from "node:events";
import { dirname } from "node:path";
import { foldersAbove } from "../base/paths";
import type { AnnotatedFile, ReadOptions } from "../formats/annotatedFile";
import type { FileSource } from "../formats/files";
import { openAnnotated } from "../formats/open";

/** The disk, or an editor's unsaved changes laid over it. */
export interface WorkingFiles extends FileSource {
  /** Changes whenever the answer of `read` or `list` may have. Empty where there is nothing. */
  stamp(path: string): string;
}

interface Reading {
  readonly file: AnnotatedFile | undefined;
  readonly options: ReadOptions;
  /** Each file and folder that the reader looked at, with its stamp then. */
  readonly sources: ReadonlyMap<string, string>;
}

/** Reads annotated files and reads one again only when something it rests on has changed. */
export class Readings extends EventEmitter<{ replace: [before?: AnnotatedFile, after?: AnnotatedFile] }> {
  private readonly byPath = new Map<string, Reading>();

  constructor(
    private readonly files: WorkingFiles,
    private readonly optionsFor: (path: string) => ReadOptions,
  ) {
    super();
  }

  /** Either member of a pair gives the same object. Undefined for an ordinary file. */
  get(path: string): AnnotatedFile | undefined {
    const known = this.byPath.get(path);
    const options = this.optionsFor(path);
    if (known?.options === options && this.isCurrent(known)) return known.file;

    const reading = this.read(path, options, known?.file);
    const { file } = reading;
    for (const member of file ? [path, file.textPath, file.annotationPath] : [path]) this.byPath.set(member, reading);
    if (file ?? known?.file) this.emit("replace", known?.file, file);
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
    const gone = new Set(changed.filter((path) => this.files.stamp(path) === ""));
    const isChanged = (path: string): boolean =>
      exactly.has(path) || (gone.size > 0 && foldersAbove(path).some((folder) => gone.has(folder)));
    for (const [path, { sources }] of [...this.byPath]) if ([...sources.keys()].some(isChanged)) this.get(path);
  }

  refreshAll(): void {
    for (const path of [...this.byPath.keys()]) this.get(path);
  }

  private isCurrent({ sources }: Reading): boolean {
    for (const [path, stamp] of sources) if (this.files.stamp(path) !== stamp) return false;
    return true;
  }

  private read(path: string, options: ReadOptions, previous: AnnotatedFile | undefined): Reading {
    const sources = new Map<string, string>();
    const noted = (source: string): string => {
      sources.set(source, this.files.stamp(source));
      return source;
    };
    const noting: FileSource = {
      read: (source) => this.files.read(noted(source)),
      list: (folder) => this.files.list(noted(folder)),
    };
    const file = openAnnotated(noted(path), noting, { ...options, previous });
    return { file, options, sources };
  }
}
