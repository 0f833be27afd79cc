import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { groupBy } from "../base/collections";
import { stampOnDisk } from "../base/paths";
import { readLog } from "../base/storedJson";
import { appendWhole } from "../base/writing";
import type { Entity } from "../corpus/span";
import { parseAudit } from "./audit";
import { loginName } from "./author";
import { prepareProjectFolder, PROJECT_FOLDER } from "./folder";
import { isDecision, LOG_VERSION, parseLog, type Decision, type Draft, type Line, type LineProblem } from "./lines";
import { byTime } from "./placement";

const NONE: readonly Decision[] = [];

/** A project's decisions: `.nestling/decisions.jsonl`, and each annotator's own file. Nothing is created until the first. */
export class DecisionLog {
  /** Lines that could not be read. They stay in their file. */
  problems: readonly LineProblem[] = [];
  /** Outer entities that were drawn for an audit and never answered. */
  unanswered: readonly string[] = [];
  /** Goes up whenever the lines change. */
  revision = 0;
  private readonly sharedPath: string;
  private readonly ownFolder: string;
  private readonly auditPath: string;
  private readonly files = new Map<string, { stamp: string; endsMidLine: boolean; authors: Set<string> }>();
  /** Oldest first. */
  private lines: Line[] = [];
  private takenBack = new Set<string>();
  private byFile = new Map<string, readonly Decision[]>();

  /** @throws UserError when a file is unreadable or from a newer version. So may `refresh` and `append`. */
  constructor(readonly root: string) {
    this.sharedPath = join(root, PROJECT_FOLDER, "decisions.jsonl");
    this.ownFolder = join(root, PROJECT_FOLDER, "decisions");
    this.auditPath = join(root, PROJECT_FOLDER, "audit.jsonl");
    this.refresh();
  }

  /** Reads the files again if a pull or another window has changed one. */
  refresh(): void {
    const own = existsSync(this.ownFolder) ? readdirSync(this.ownFolder).filter((name) => name.endsWith(".jsonl")) : [];
    const paths = [this.auditPath, this.sharedPath, ...own.sort().map((name) => join(this.ownFolder, name))];
    const stamps = paths.map(stampOnDisk);
    if (paths.length === this.files.size && paths.every((path, at) => this.files.get(path)?.stamp === stamps[at]))
      return;

    const texts = paths.map(readLog);
    const audit = parseAudit(texts[0]!, this.auditPath);
    const parsed = [audit, ...paths.slice(1).map((path, at) => parseLog(texts[at + 1]!, path))];
    this.files.clear();
    parsed.forEach(({ lines }, at) => {
      const authors = new Set(lines.map(({ author }) => author));
      this.files.set(paths[at]!, { stamp: stamps[at]!, endsMidLine: /[^\n]/.test(texts[at]!.slice(-1)), authors });
    });
    this.lines = [...new Map(parsed.flatMap(({ lines }) => lines.map((line) => [line.id, line]))).values()].sort(
      byTime,
    );
    this.problems = parsed.flatMap(({ problems }) => problems);
    this.unanswered = audit.unanswered;
    this.index();
  }

  /** The decisions about a file that were not taken back, under today's names for their types. The same list until they change. */
  about(file: string): readonly Decision[] {
    return this.byFile.get(file) ?? NONE;
  }

  /** The files that there are decisions about. */
  get fileNames(): string[] {
    return [...this.byFile.keys()];
  }

  /** All that was not taken back, oldest first. */
  get kept(): Line[] {
    return this.lines.filter(({ id }) => !this.takenBack.has(id));
  }

  hasStep(step: string): boolean {
    return this.lines.some((line) => line.step === step);
  }

  /** These lines, whether or not they were taken back, under today's names for their types. */
  withIds(ids: ReadonlySet<string>): Line[] {
    return this.renamed(this.lines.filter(({ id }) => ids.has(id)));
  }

  /** What is left of an author's latest step. Empty when there is nothing to undo. */
  lastStepOf(author: string): Line[] {
    const login = loginName();
    const tried = new Set(this.lines.flatMap((line) => (line.verdict === "take-back" && line.failed ? line.of : [])));
    const isUndoable = (line: Line): boolean =>
      (line.author === author || (line.version === 1 && line.author === login)) &&
      !this.takenBack.has(line.id) &&
      !tried.has(line.id) &&
      (line.verdict !== "take-back" || line.undoable === true);
    const step = this.lines.findLast(isUndoable)?.step;
    return this.renamed(this.lines.filter((line) => line.step === step && isUndoable(line)));
  }

  /**
   * Appends the drafts as one step.
   * @param isTeam GitHub's pull requests ignore `merge=union`, so two people never append to one file.
   */
  append(drafts: readonly Draft[], step: string, author: string, isTeam = false): void {
    if (drafts.length === 0) return;
    this.refresh();
    // Never before a line that the author has seen, whatever the clocks say.
    const time = new Date(Math.max(Date.now(), (Date.parse(this.lines.at(-1)?.time ?? "") || 0) + 1)).toISOString();
    const lines = drafts.map((draft, at): Line => ({
      version: LOG_VERSION,
      id: `${step}.${at}`,
      step,
      time,
      author,
      ...draft,
    }));
    const isAnothers = [...this.files.get(this.sharedPath)!.authors].some(
      (each) => ![author, loginName()].includes(each),
    );
    const path = isTeam || isAnothers ? join(this.ownFolder, `${fileNameFor(author)}.jsonl`) : this.sharedPath;
    const known = this.files.get(path);
    prepareProjectFolder(this.root);
    mkdirSync(dirname(path), { recursive: true });
    appendWhole(path, (known?.endsMidLine ? "\n" : "") + lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
    this.files.set(path, {
      stamp: stampOnDisk(path),
      endsMidLine: false,
      authors: new Set(known?.authors).add(author),
    });

    for (const line of lines) this.lines.push(line);
    if (!lines.every(isDecision)) return this.index();
    for (const [file, added] of groupBy(lines, ({ file }) => file))
      this.byFile.set(file, this.about(file).concat(added));
    this.revision++;
  }

  private index(): void {
    const takeBacks = this.lines.filter((line) => line.verdict === "take-back").filter(({ failed }) => !failed);
    const undone = new Set(takeBacks.map(({ of }) => of));
    this.takenBack = new Set(takeBacks.filter(({ id }) => !undone.has(id)).map(({ of }) => of));
    this.byFile = groupBy(this.renamed(this.kept).filter(isDecision), ({ file }) => file);
    this.revision++;
  }

  private renamed(lines: Line[]): Line[] {
    for (const rename of this.lines) {
      if (rename.verdict !== "rename" || this.takenBack.has(rename.id)) continue;
      const ids = new Set(rename.of);
      const retyped = <E extends Entity>(entity: E): E =>
        entity.type === rename.from ? { ...entity, type: rename.to } : entity;
      lines = lines.map((line) => {
        if (!ids.has(line.id) || !isDecision(line)) return line;
        const blind = line.blind && { ...line.blind, stood: line.blind.stood?.map(retyped) };
        return { ...retyped(line), inner: line.inner?.map(retyped), blind, isMerged: line.isMerged || rename.merged };
      });
    }
    return lines;
  }
}

export function newStep(): string {
  return randomBytes(6).toString("hex");
}

/** The same on every system, and never a path. */
function fileNameFor(author: string): string {
  return author
    .toLowerCase()
    .normalize("NFC")
    .replace(/[^\p{L}\p{N}]+/gu, "-")
    .slice(0, 60);
}
