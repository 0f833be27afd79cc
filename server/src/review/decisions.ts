import { randomBytes } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import { join, resolve } from "node:path";
import { groupBy } from "../base/collections";
import { messageOf, UserError } from "../base/errors";
import { projectPath } from "../base/paths";
import { readLog } from "../base/storedJson";
import {
  DECISIONS_VERSION,
  parseDecisionLines,
  type Decision,
  type DecisionDraft,
  type DecisionLine,
  type DecisionProblem,
} from "./decisionLines";
import { FileDecisions } from "./fileDecisions";
import type { LabelledDocument } from "./sentenceKeys";

/** A project's `.nestling/decisions.jsonl`. Nothing is created until the first decision. */
export class DecisionLog {
  readonly path: string;
  /** Lines that could not be read. They stay in the file. */
  problems: readonly DecisionProblem[] = [];
  /** Goes up whenever the lines change. */
  revision = 0;
  private lines = new Map<string, DecisionLine>();
  private byFile: Map<string, Decision[]> | undefined;
  private endsMidLine = false;
  private seen = "";

  /** @throws UserError when the file is unreadable or from a newer version. So may every method that reads it. */
  constructor(
    readonly root: string,
    readonly author: string = loginName(),
  ) {
    this.path = join(root, ".nestling", "decisions.jsonl");
    this.refresh();
  }

  /** Reads the file again if a pull or another window has changed it, and says whether one had. */
  refresh(): boolean {
    const state = this.stateOnDisk();
    if (state === this.seen) return false;
    const text = readLog(this.path);
    const { lines, problems } = parseDecisionLines(text, this.path);
    this.lines = new Map(lines.map((line) => [line.id, line]));
    this.problems = problems;
    this.endsMidLine = text !== "" && !text.endsWith("\n");
    this.byFile = undefined;
    this.revision++;
    this.seen = state;
    return true;
  }

  get isEmpty(): boolean {
    return this.lines.size === 0;
  }

  hasStep(step: string): boolean {
    return [...this.lines.values()].some((line) => line.step === step);
  }

  /** The decisions that were neither taken back nor overruled, oldest first. */
  standing(): Decision[] {
    const lines = [...this.lines.values()];
    const takenBack = new Set(lines.flatMap((line) => (line.verdict === "take-back" ? [line.of] : [])));
    const kept = lines.filter((line): line is Decision => line.verdict !== "take-back" && !takenBack.has(line.id));
    const overruled = new Set(kept.flatMap((decision) => decision.overrules ?? []));
    return kept.filter(({ id }) => !overruled.has(id)).sort((a, b) => (a.time < b.time ? -1 : a.time > b.time ? 1 : 0));
  }

  /** The decisions about one file, placed in its present content. Ask again after either has changed. */
  forFile(file: { readonly textPath: string; readonly documents: readonly LabelledDocument[] }): FileDecisions {
    this.byFile ??= groupBy(this.standing(), (decision) => decision.file);
    const name = projectPath(this.root, file.textPath);
    return new FileDecisions(name, file.documents, this.byFile.get(name) ?? []);
  }

  /** The text file that a decision is about. */
  pathOf(decision: Decision): string {
    return resolve(this.root, decision.file);
  }

  /** Appends the drafts as one step. */
  record(drafts: readonly DecisionDraft[], step = newStep()): Decision[] {
    const stamp = this.stamper(step);
    const decisions = drafts.map((draft, index) => ({ ...stamp(index), ...draft }));
    this.append(decisions);
    return decisions;
  }

  /** What they overruled stands again. Removing a label that an accept wrote into the corpus is up to the caller. */
  takeBack(decisions: readonly Decision[], step = newStep()): void {
    const stamp = this.stamper(step);
    this.append(decisions.map(({ id }, index) => ({ ...stamp(index), verdict: "take-back", of: id })));
  }

  /** What still stands of this author's latest action. Empty when there is nothing to undo. */
  lastStep(): Decision[] {
    const own = this.standing().filter(({ author }) => author === this.author);
    const last = own.at(-1);
    return own.filter(({ step }) => step === last?.step);
  }

  private stamper(step: string): (index: number) => Omit<Decision, keyof DecisionDraft> {
    const time = new Date().toISOString();
    return (index) => ({ version: DECISIONS_VERSION, id: `${step}.${index}`, step, time, author: this.author });
  }

  /** One write in append mode, which the system never interleaves with another writer's. */
  private append(lines: readonly DecisionLine[]): void {
    if (lines.length === 0) return;
    this.refresh();
    const text = (this.endsMidLine ? "\n" : "") + lines.map((line) => `${JSON.stringify(line)}\n`).join("");
    const sizeAlone = (statSync(this.path, { throwIfNoEntry: false })?.size ?? 0) + Buffer.byteLength(text);
    const unchanged = this.stateOnDisk() === this.seen;
    try {
      prepareProjectFolder(this.root);
      appendFileSync(this.path, text);
    } catch (error) {
      throw new UserError(`Cannot write ${this.path}: ${messageOf(error)}.`, "Make it writable and decide again.");
    }
    for (const line of lines) this.lines.set(line.id, line);
    this.byFile = undefined;
    this.revision++;
    this.endsMidLine = false;
    // If another writer got in between, the next refresh reads the whole file.
    if (unchanged && statSync(this.path).size === sizeAlone) this.seen = this.stateOnDisk();
  }

  private stateOnDisk(): string {
    if (!existsSync(this.path)) return "";
    const { size, mtimeMs, ino } = statSync(this.path);
    return `${size} ${mtimeMs} ${ino}`;
  }
}

export function newStep(): string {
  return randomBytes(6).toString("hex");
}

/** Creates `.nestling/` with the git settings that its files need, leaving alone any that the user has. */
export function prepareProjectFolder(root: string): void {
  const folder = join(root, ".nestling");
  mkdirSync(folder, { recursive: true });
  const settings = { ".gitattributes": "*.jsonl merge=union\n", ".gitignore": "runs/\njournal/\n" };
  for (const [name, content] of Object.entries(settings)) {
    if (!existsSync(join(folder, name))) writeFileSync(join(folder, name), content);
  }
}

function loginName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run under a user id that has no name.
    return "unknown";
  }
}
