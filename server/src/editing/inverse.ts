import { basename, join, resolve } from "node:path";
import { groupBy } from "../base/collections";
import { UserError } from "../base/errors";
import { CONFIG_NAME } from "../config/config";
import { addRuleToConfig, removeRuleFromConfig, renameTypeInConfig } from "../config/edits";
import { describeRule } from "../corpus/rules";
import { sameEntity } from "../corpus/span";
import { isDecision, type Decision, type Draft, type Line } from "../decisions/lines";
import type { AnnotatedFile, TextEdit } from "../formats/annotatedFile";
import { renameType } from "../formats/renameType";
import { counted } from "../formats/wording";
import type { Project } from "../project/project";
import type { Workspace } from "../project/workspace";
import { Journal } from "./journal";
import { checksumOf } from "./reversal";
import type { Step } from "./step";
import type { ApplyOptions, Writer } from "./writer";

/** The step cannot be reversed any more, since its files have changed. */
class Irreversible extends UserError {}

/** Undoes the author's latest step that is still in force, and says what that was. Undefined if there is none. */
export async function undo(writer: Writer, project: Project, options?: ApplyOptions): Promise<string | undefined> {
  for (;;) {
    const lines = project.decisions.lastStepOf(writer.authorIn(project));
    if (lines.length === 0) return undefined;
    let step: Step;
    try {
      step = inverseOf(lines, writer.workspace, project, false);
    } catch (error) {
      // It must not block the steps before it. A rename that stays in the files must stay in the log too.
      if (error instanceof Irreversible) await writer.apply(project, { doing: "", lines: passOver(lines) });
      throw error;
    }
    const { edits } = await writer.apply(project, step, options);
    // The editor's own undo may have reversed it already.
    const isOnlyInFiles = lines.every((line) => (isDecision(line) ? line.inCorpus : line.verdict === "edit"));
    if (edits.size > 0 || !isOnlyInFiles) return describeLines(lines);
  }
}

/** Takes back any one step, of any author. That is a step of its own, which can be undone. */
export async function takeBack(
  writer: Writer,
  project: Project,
  step: string,
  options?: ApplyOptions,
): Promise<string | undefined> {
  const log = project.decisions;
  const lines = log.withIds(new Set(log.kept.filter((line) => line.step === step).map(({ id }) => id)));
  if (lines.length === 0) return undefined;
  await writer.apply(project, inverseOf(lines, writer.workspace, project, true), options);
  return describeLines(lines);
}

function passOver(lines: readonly Line[]): Draft[] {
  return lines.map(({ id }) => ({ verdict: "take-back", of: id, failed: true }));
}

/** A file that is as the step left it gets its very bytes back. In any other, the log says what to reverse. */
function inverseOf(lines: readonly Line[], workspace: Workspace, project: Project, undoable: boolean): Step {
  const doing = describeLines(lines);
  const reversals = new Journal(project.root).reversalsOf(lines[0]!.step);
  const textOf = (path: string): string => workspace.files.read(path)?.text ?? "";
  const edits = new Map<string, readonly TextEdit[]>();
  const changed: string[] = [];
  for (const [path, { edits: back, before, after }] of reversals ?? []) {
    const now = checksumOf(textOf(path));
    if (now === after) edits.set(path, back);
    else if (now !== before) changed.push(path);
  }
  const isExact = (path: string): boolean => !!reversals?.has(path) && !changed.includes(path);

  // To undo a take-back is to do again what it took back.
  const takenBack = new Set(lines.flatMap((line) => (line.verdict === "take-back" ? line.of : [])));
  const isRedo = takenBack.size > 0;
  const subjects = isRedo ? project.decisions.withIds(takenBack) : lines;
  const irreversible = (path = "Its files"): Irreversible =>
    new Irreversible(
      `${basename(path)} changed after ${doing}, so that cannot be undone.`,
      "Use the editor's undo, or git.",
    );
  const configPath = join(project.root, CONFIG_NAME);
  for (const line of subjects) {
    if (line.verdict === "rule" && !isExact(configPath)) {
      const change = !!line.removed === isRedo ? removeRuleFromConfig : addRuleToConfig;
      edits.set(configPath, change(textOf(configPath), line.rule));
    } else if ((line.verdict === "rename" || line.verdict === "edit") && (!reversals || changed.length > 0)) {
      if (line.verdict === "edit" || line.merged || !reversals) throw irreversible(changed[0]);
      const [from, to] = isRedo ? [line.from, line.to] : [line.to, line.from];
      for (const path of changed) {
        const file = workspace.fileAt(path);
        const back =
          path === configPath
            ? renameTypeInConfig(textOf(path), from, to)
            : file && renameType([file], from, to).edits.get(path);
        if (!back) throw irreversible(path);
        edits.set(path, back);
      }
    }
  }

  const written = subjects.filter(isDecision).filter(({ inCorpus }) => inCorpus);
  const lost: Decision[] = [];
  const restorations = [...groupBy(written, ({ file }) => file)].flatMap(([name, decisions]) => {
    const named = workspace.fileAt(resolve(project.root, name));
    if (named && isExact(named.annotationPath)) return [];
    const files = named ? [named] : workspace.filesIn(project);
    const placements = project.labelsOfEach(files).map(({ placement }) => placement);
    lost.push(...decisions.filter((decision) => !placements.some((each) => each.place(decision))));
    return files
      .filter(({ annotationPath }) => !isExact(annotationPath))
      .flatMap((file) => restorationsIn(file, project, decisions, isRedo));
  });
  // Unsaid, a label that stays would pass for one that the corpus came with.
  const warnings = lost
    .slice(0, 1)
    .map(
      ({ type, text, file }) =>
        `${counted(lost.length, "label")} cannot be found to be changed back, such as ${type}: ${text}, which was in ${file}. Mend any that remain by hand.`,
    );
  const drafts = lines.map(({ id }): Draft => ({ verdict: "take-back", of: id, ...(undoable && { undoable }) }));
  return { doing: `Undo ${doing}`, edits, restorations, lines: drafts, warnings };
}

function restorationsIn(
  file: AnnotatedFile,
  project: Project,
  decisions: readonly Decision[],
  isRedo: boolean,
): NonNullable<Step["restorations"]> {
  const labels = project.labelsOf(file);
  return decisions.flatMap((logged) => {
    const [at, decision] = labels.placement.place(logged) ?? [];
    if (!at || !decision) return [];
    const standing = labels.at(at).decisions;
    // What was overruled or has lapsed has nothing to reverse, and a label that another accept backs stays.
    const isBacked = standing.some(
      (other) => other.step !== logged.step && other.verdict === logged.verdict && sameEntity(other, decision),
    );
    if (!isRedo && (isBacked || !standing.some(({ id }) => id === logged.id))) return [];
    return [
      {
        path: file.textPath,
        at,
        tokens: at.tokens,
        entity: decision,
        present: (logged.verdict === "accept") === isRedo,
      },
    ];
  });
}

/** Such as "accepting LOC: Norway". */
export function describeLines(lines: readonly Line[]): string {
  const [first] = lines as [Line];
  if (first.verdict === "edit") return first.doing;
  if (first.verdict === "rename") return `renaming ${first.from} to ${first.to}`;
  if (first.verdict === "rule")
    return `${first.removed ? "removing" : "adding"} the rule "${describeRule(first.rule)}"`;
  if (first.verdict === "take-back") return "taking back a decision";
  const decisions = lines.filter(isDecision);
  // A rejection that makes way for an accept goes unsaid.
  const verdict = (["complete", "accept", "reject"] as const).find((each) =>
    decisions.some((one) => one.verdict === each),
  )!;
  const named = decisions.filter((each) => each.verdict === verdict);
  const names = [...new Set(named.map(({ type, text }) => `${type}: ${text}`))];
  const verb = { complete: "confirming", accept: "accepting", reject: first.inCorpus ? "deleting" : "rejecting" }[
    verdict
  ];
  if (names.length > 1) return `${verb} ${names[0]} and ${counted(names.length - 1, "other")}`;
  return `${verb} ${named.length > 1 ? `${counted(named.length, "mention")} of ` : ""}${names[0]}`;
}
