import { dirname, join, relative, sep } from "node:path";
import { UserError } from "../base/errors";
import { foldersAbove, isAtOrUnder, staysWithin } from "../base/paths";
import type { AnnotatedFile, FormatName } from "../formats/annotatedFile";
import type { FileSource } from "../formats/files";
import { listFiles } from "../formats/listFiles";
import type { Project } from "./project";

/** Which files make up a corpus. */
export interface Scope {
  /** Files and folders. */
  readonly parts: readonly string[];
  readonly withSubfolders: boolean;
  /** Set where the corpus is only a guess, since a folder often holds the same sentences in several formats. */
  readonly format?: FormatName;
  /** Set where nestling.json names the corpus: a link inside one of its folders must not lead edits out of this one. */
  readonly root?: string;
  /** The text paths of files that a command was given, which belong wherever they lie. */
  readonly named?: ReadonlySet<string>;
}

/** The corpus that nestling.json puts a file in. Failing that, the files of its format that lie with it. */
export function scopeOf(file: AnnotatedFile, project: Project, files: FileSource): Scope {
  const { format, textPath, annotationPath } = file;
  const configured = project.configuredCorpusOf(textPath) ?? project.configuredCorpusOf(annotationPath);
  if (configured) {
    return staysWithin(annotationPath, project.root)
      ? { parts: configured, withSubfolders: true, root: project.root }
      : { parts: [textPath], withSubfolders: false, format };
  }

  const above = foldersAbove(textPath).filter((folder) => isAtOrUnder(folder, project.root));
  const shared =
    format === "bsnlp"
      ? above.find((folder) => isAtOrUnder(annotationPath, folder))
      : format === "brat"
        ? above.find((folder) => files.read(join(folder, "annotation.conf")))
        : undefined;
  return { parts: [shared ?? dirname(textPath)], withSubfolders: shared !== undefined, format };
}

export function inScope(scope: Scope, file: AnnotatedFile): boolean {
  if (scope.named?.has(file.textPath)) return true;
  const hasFormat = scope.format === undefined || scope.format === file.format;
  const isCovered = covers(scope, file.textPath) || covers(scope, file.annotationPath);
  return hasFormat && isCovered && (scope.root === undefined || staysWithin(file.annotationPath, scope.root));
}

/** The scope's files, or those of them that lie at or under `starts`. Nothing is listed until they are asked for. */
export function* pathsIn(scope: Scope, files: FileSource, starts: readonly string[] = scope.parts): Generator<string> {
  const inReach: FileSource = {
    read: (path) => files.read(path),
    list: (folder) => files.list(folder)?.filter(({ isFolder }) => scope.withSubfolders || !isFolder),
  };
  for (const start of starts.filter((path) => covers(scope, path))) {
    try {
      const isFolder = files.list(start) !== undefined;
      if (!isFolder || scope.withSubfolders || scope.parts.includes(start)) yield* listFiles(start, inReach);
    } catch (error) {
      // What is missing or unreadable only adds nothing to the corpus.
      if (!(error instanceof UserError)) throw error;
    }
  }
}

function covers({ parts, withSubfolders }: Scope, path: string): boolean {
  return parts.some((part) => {
    if (!isAtOrUnder(path, part)) return false;
    const steps = relative(part, path).split(sep);
    return (withSubfolders || steps.length === 1) && !steps.some((step) => /^(\.|node_modules$)/.test(step));
  });
}
