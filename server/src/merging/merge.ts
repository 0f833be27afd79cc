import { groupBy } from "../base/collections";
import { UserError } from "../base/errors";
import { absolutePath, projectPath } from "../base/paths";
import { writeWhole } from "../base/writing";
import { projectFiles } from "../config/projectFiles";
import { withoutSpaces } from "../corpus/spacing";
import { PROJECT_FOLDER } from "../decisions/folder";
import { isDecision, parseLog, type Decision } from "../decisions/lines";
import { opposed } from "../decisions/settle";
import type { AnnotatedFile } from "../formats/annotatedFile";
import { encode, type SourceText } from "../formats/encoding";
import { extensionOf } from "../formats/fileNames";
import { diskFilesIn } from "../formats/files";
import { isRefused, openAnnotated } from "../formats/open";
import type { Project } from "../project/project";
import { ancestorOf, linesOnAnyBranch } from "./git";
import { mergeSentences, withLoneChanges } from "./sentences";
import { mergeStandoff, withDistinctIds } from "./standoff";
import { describeClash, sidesOf, Unmergeable, type Clash, type Merged, type Versions } from "./versions";

/** Nestling cannot merge this kind of file, so git should. */
export class NotACorpus extends Unmergeable {}

/**
 * What git calls a merge driver: merges three temporary files into `ours`.
 * @param path The file that they are versions of.
 * @throws Unmergeable, leaving `ours` as it was.
 */
export function mergeFiles(project: Project, path: string, files: Record<keyof Versions, string>): readonly Clash[] {
  const encoding = projectFiles.read(path)?.encoding;
  const [base, ours, theirs] = [files.base, files.ours, files.theirs].map((each) => intactText(each, encoding)) as [
    SourceText,
    SourceText,
    SourceText,
  ];
  const { text, clashes } = mergeTexts(project, path, { base: base.text, ours: ours.text, theirs: theirs.text });
  // A clash between decisions becomes a dispute. One with an edit by hand would go unnoticed.
  const accepted = clashes.length > 0 ? acceptedIn(project, path) : new Map<string, Decision[]>();
  const behind = (label = ""): Decision[] => accepted.get(withoutSpaces(label)) ?? [];
  const isDispute = ({ ours, theirs }: Clash): boolean =>
    behind(ours).some((one) =>
      behind(theirs).some((other) => one.sentence.content === other.sentence.content && opposed(one, other, [])),
    );
  const unnoticed = clashes.find((clash) => !isDispute(clash));
  if (unnoticed)
    throw new Unmergeable(`${unnoticed.theirs} does not fit with ${unnoticed.ours ?? "the other side's labels"}.`);
  write(files.ours, { ...(ours.encoding === base.encoding && ours.bom === base.bom ? theirs : ours), text });
  return clashes;
}

/**
 * Mends a file that was merged without the driver, and says what the user should know. Undefined if it needs no mending.
 * @throws Unmergeable, leaving the file as it was.
 */
export function mendFile(project: Project, path: string): string[] | undefined {
  const source = projectFiles.read(path)!;
  const sides = sidesOf(source.text);
  const merged =
    sides && mergeTexts(project, path, { ...sides, base: sides.base ?? ancestorOf(path, source.encoding) });
  const whole = merged?.text ?? source.text;
  const text = extensionOf(path) === ".ann" ? withDistinctIds(whole) : whole;
  if (text === source.text) return undefined;
  write(path, { ...intactText(path, source.encoding), text });
  return merged?.clashes.map(describeClash) ?? [];
}

/** What a review has put into a file, by the label's name. Git has not yet merged the other side's log. */
function acceptedIn(project: Project, path: string): Map<string, Decision[]> {
  const file = projectPath(project.root, path).replace(/\.ann$/i, ".txt");
  const { lines } = parseLog(linesOnAnyBranch(project.root, PROJECT_FOLDER, [JSON.stringify(file), "take-back"]), path);
  const takenBack = new Set(lines.flatMap((line) => (line.verdict === "take-back" && !line.failed ? line.of : [])));
  const decisions = [
    ...project.decisions.about(file),
    ...lines.filter(isDecision).filter(({ id }) => !takenBack.has(id)),
  ];
  return groupBy(
    decisions.filter(({ verdict }) => verdict === "accept"),
    ({ type, text }) => withoutSpaces(`${type}:${text}`),
  );
}

function mergeTexts(project: Project, path: string, versions: Versions): Merged {
  if (extensionOf(path) === ".ann") return mergeStandoff(versions);
  const open = (text: string, format?: AnnotatedFile["format"]): AnnotatedFile => {
    const files = {
      ...projectFiles,
      read: (each: string) =>
        absolutePath(each) === path ? ({ text, encoding: "utf8", bom: false } as const) : projectFiles.read(each),
    };
    const file = openAnnotated(path, files, { ...project.readOptions, format });
    if (!file || !["conll", "jsonl"].includes(file.format) || isRefused(file))
      throw new NotACorpus("It is no column, JSON or BRAT annotation file.");
    return file;
  };
  const { format } = open(versions.ours);
  const isRecordPerLine = format === "jsonl" && /^\s*\{.*\}\s*(\n|$)/.test(versions.ours);
  return mergeSentences(isRecordPerLine ? withLoneChanges(versions) : versions, (text) => open(text, format));
}

function intactText(path: string, encoding: string | undefined): SourceText {
  const source = diskFilesIn(() => encoding).read(path);
  if (!source) throw new UserError(`${path} does not exist.`, "Check the path.");
  if (source.lossy) throw new NotACorpus("It has bytes that an edit would lose.");
  return source;
}

function write(path: string, source: SourceText): void {
  const bytes = encode(source);
  if (!bytes) throw new Unmergeable("Its encoding cannot hold the merged text.");
  writeWhole(path, bytes);
}
