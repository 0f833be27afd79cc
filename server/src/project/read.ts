import { basename, resolve } from "node:path";
import { sum } from "../base/collections";
import type { Document } from "../corpus/document";
import { sameEntity } from "../corpus/span";
import type { Decision, LineProblem } from "../decisions/lines";
import type { AnnotatedFile, Problem, ReadOptions } from "../formats/annotatedFile";
import { readCorpus } from "../formats/readCorpus";
import { counted } from "../formats/wording";
import { isScored, type FileLabels } from "./labels";
import type { Project } from "./project";
import { releasesAmong, withoutFolders } from "./releases";
import type { Split } from "./splits";
import { Workspace } from "./workspace";

export interface LabelOptions extends ReadOptions {
  /** Takes the entities that have a score for labels. */
  readonly acceptScored?: boolean;
}

/** A file whose documents have the labels as their entities, under ids that are unique among all that was read. */
export interface LabelledFile extends AnnotatedFile {
  readonly labels: FileLabels;
  readonly project: Project;
  readonly split: Split;
}

export interface LabelledFiles {
  readonly workspace: Workspace;
  readonly files: readonly LabelledFile[];
  readonly documents: readonly Document[];
  readonly problems: readonly Problem[];
  /** With the files in `.nestling/`. */
  readonly logProblems: readonly LineProblem[];
  /** Decisions whose sentence cannot be found. */
  readonly unplaced: readonly Decision[];
  /** What is not among the labels although the user might expect it, in words. */
  readonly notices: readonly string[];
}

/** How every command and run reads files and folders. Each file is read as its own project says. */
export function readLabels(
  paths: readonly string[],
  options: LabelOptions = {},
  workspace = new Workspace(),
): LabelledFiles {
  const { acceptScored, ...reading } = options;
  const originals = new Map<string, AnnotatedFile>();
  const open = (path: string, stated: ReadOptions): AnnotatedFile | undefined => {
    const file = workspace.fileAt(path, stated);
    if (file) originals.set(file.textPath, file);
    return file;
  };
  for (const path of paths) workspace.projectAt(path).requireReadable();
  let read = readCorpus(paths, { ...reading, files: workspace.files, open });
  const releases = releasesAmong(read.files, paths, workspace.files);
  if (releases.length > 0)
    read = readCorpus(paths, { ...reading, files: withoutFolders(workspace.files, releases), open });
  const files = read.files.map((named): LabelledFile => {
    const project = workspace.projectOf(resolve(named.textPath));
    project.requireReadable();
    const labels = project.labelsOf(originals.get(named.textPath) ?? named);
    const documents = labels.documents({ acceptScored }).map((each, at) => ({ ...each, id: named.documents[at]!.id }));
    return { ...named, documents, labels, project, split: project.splitOf(named) };
  });
  const unplaced = files.flatMap(({ labels }) => labels.placement.unplaced);
  const decided = files.flatMap(({ labels }) => labels.decidedSentences);
  const disputed = sum(decided.flatMap(({ labels }) => labels.disputes.map(({ entities }) => entities.length)));
  const scored = acceptScored ? 0 : sum(files.map(scoredLeftOut));
  const notices = [
    ...releases.map((folder) => `Left out the release in ${basename(folder)}. Name that folder to read it.`),
    disputed > 0 && `Left out ${counted(disputed, "disputed label")}. "nestling review" asks which side is right.`,
    scored > 0 &&
      `Left out ${counted(scored, "scored suggestion")}. Where a command has --accept-scored, that takes them as labels.`,
    unplaced.length > 0 &&
      `The sentences of ${counted(unplaced.length, "decision")} have gone. "nestling check" lists them.`,
  ];
  return {
    workspace,
    files,
    documents: files.flatMap(({ documents }) => documents),
    problems: read.problems,
    logProblems: [...new Set(files.map(({ project }) => project))].flatMap(({ problems }) => problems),
    unplaced,
    notices: notices.filter((notice) => notice !== false),
  };
}

function scoredLeftOut({ labels }: LabelledFile): number {
  let count = 0;
  labels.file.documents.forEach(({ sentences }, documentIndex) =>
    sentences.forEach(({ entities }, sentenceIndex) => {
      for (const entity of entities) {
        if (
          isScored(entity) &&
          !labels.at({ documentIndex, sentenceIndex }).entities.some((label) => sameEntity(label, entity))
        )
          count++;
      }
    }),
  );
  return count;
}
