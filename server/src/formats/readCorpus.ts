import { basename, dirname } from "node:path";
import { getOrCreate, groupBy } from "../base/collections";
import { UserError } from "../base/errors";
import { absolutePath } from "../base/paths";
import type { Document } from "../corpus/document";
import type { AnnotatedFile, Problem, ReadOptions } from "./annotatedFile";
import { extensionOf } from "./fileNames";
import { diskFiles, remembering, type FileSource } from "./files";
import { Refusal } from "./limits";
import { listFiles } from "./listFiles";
import { isRefused, openAnnotated, unreadable, UNREADABLE } from "./open";
import { recognise } from "./recognise";
import { LineIndex } from "./text";
import { isNoCorpus, SUPPORTED, unknownFormat, unreadLabelsIn } from "./unknownFormat";

export interface FilesRead {
  readonly files: readonly AnnotatedFile[];
  /** Those of all files, in order. No two have the same id. */
  readonly documents: readonly Document[];
  readonly problems: readonly Problem[];
}

export interface CorpusOptions extends ReadOptions {
  readonly files?: FileSource;
  /** Reads one file, in place of `openAnnotated`. */
  readonly open?: Open;
}

/** Reads files and folders. A file that was named must be readable. In a folder, ordinary files are passed over. */
export function readCorpus(
  paths: readonly string[],
  { files: given = diskFiles, open: opener, ...options }: CorpusOptions = {},
): FilesRead {
  const source = remembering(given);
  const byPath = new Map<string, AnnotatedFile>();
  const open = (path: string, readOptions: ReadOptions): AnnotatedFile | undefined => {
    const file =
      byPath.get(absolutePath(path)) ?? (opener ? opener(path, readOptions) : openAnnotated(path, source, readOptions));
    if (file) byPath.set(absolutePath(file.textPath), file).set(absolutePath(file.annotationPath), file);
    return file;
  };
  const opened = paths.flatMap((path) =>
    source.list(path)
      ? readFolder(path, source, options, open)
      : readNamedFile(listFiles(path, source)[0]!, source, options, open),
  );
  const files = withUniqueIds([...new Set(opened)]);
  return {
    files,
    documents: files.flatMap((file) => file.documents),
    problems: files.flatMap((file) => file.problems),
  };
}

type Open = (path: string, options: ReadOptions) => AnnotatedFile | undefined;

function readNamedFile(path: string, source: FileSource, options: ReadOptions, open: Open): AnnotatedFile {
  const file = open(path, options);
  if (!file && options.format) {
    throw new UserError(
      `${path} is not half of a ${options.format.toUpperCase()} pair.`,
      "Check that both files are there.",
    );
  }
  const isUnlabelled = !options.format && (!file || file.format === "text");
  const read = (isUnlabelled ? withUnreadLabels(path, source) : undefined) ?? file;
  if (!read) throw unknownFormat(path, source.read(path)!.text);
  const refusal = read.problems.find((problem) => problem.code === UNREADABLE);
  if (!refusal) return read;
  const { line, character } = new LineIndex(source.read(refusal.path)?.text ?? "").positionAt(refusal.range.from);
  throw new UserError(
    `${refusal.path}${refusal.range.from > 0 || source.read(refusal.path)?.lossy ? `:${line + 1}:${character + 1}` : ""} cannot be read.`,
    refusal.message,
  );
}

/** A file of no known format is not passed over, nor taken for prose, if it seems to hold labels. */
function withUnreadLabels(path: string, source: FileSource): AnnotatedFile | undefined {
  const unread = isNoCorpus(path) ? undefined : unreadLabelsIn(source.read(path)?.text ?? "");
  return unread && unreadable("text", path, new Refusal(unread.message, unread.offset));
}

function readFolder(folder: string, source: FileSource, options: ReadOptions, open: Open): AnnotatedFile[] {
  const paths = listFiles(folder, source);
  const failures = new Map<string, AnnotatedFile>();
  const readEach = (chosen: readonly string[], readOptions: ReadOptions): AnnotatedFile[] =>
    chosen.flatMap((path) => {
      try {
        // A stated format picks among a folder's files. It must not turn a README into a corpus.
        const isWanted =
          !readOptions.format ||
          readOptions.format === "text" ||
          recognise(path, source, { columns: options.columns })?.format === readOptions.format;
        if (!isWanted) return [];
        return open(path, readOptions) ?? withUnreadLabels(path, source) ?? [];
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        // Both halves of a pair fail for the same cause.
        return getOrCreate(failures, error.message, () => unreadable("text", path, new Refusal(error.message)));
      }
    });
  const asText = (): AnnotatedFile[] =>
    readEach(
      paths.filter((path) => extensionOf(path) === ".txt"),
      { format: "text" },
    );

  let files = options.format === "text" ? asText() : readEach(paths, { ...options, plainText: false });
  if (files.every(isRefused) && options.plainText && !options.format) {
    const refused = new Set(files.map(({ textPath }) => absolutePath(textPath)));
    const asJson = readEach(
      paths.filter((path) => /^\.(?:nd)?json/.test(extensionOf(path))),
      options,
    );
    files = [...files, ...[...asText(), ...asJson].filter(({ textPath }) => !refused.has(absolutePath(textPath)))];
  }
  if (files.length === 0) throw new UserError(`${folder} holds no ${options.format ?? "annotated"} files.`, SUPPORTED);
  return files;
}

/** An id that several files use gets the name of its folder or file before it. One that still repeats gets a number. */
function withUniqueIds(files: readonly AnnotatedFile[]): AnnotatedFile[] {
  const uses = files.flatMap((file) => file.documents.map(({ id }) => ({ id, path: absolutePath(file.textPath) })));
  const qualifiers = new Map<string, (path: string) => string>();
  for (const [id, sharing] of groupBy(uses, (use) => use.id)) {
    const differIn = (name: (path: string) => string): boolean =>
      sharing.some(({ path }) => name(path) !== name(sharing[0]!.path));
    const qualifier = [(path: string) => basename(dirname(path)), (path: string) => basename(path)].find(differIn);
    if (qualifier) qualifiers.set(id, qualifier);
  }
  const taken = new Map<string, number>();
  return files.map((file) => {
    const documents = file.documents.map((document) => {
      const qualifier = document.origin ? undefined : qualifiers.get(document.id);
      const base = qualifier ? `${qualifier(absolutePath(file.textPath))}/${document.id}` : document.id;
      let id = base;
      while (taken.has(id)) id = `${base}~${taken.set(base, taken.get(base)! + 1).get(base)}`;
      taken.set(id, 1);
      return id === document.id ? document : { ...document, id };
    });
    return { ...file, documents };
  });
}
