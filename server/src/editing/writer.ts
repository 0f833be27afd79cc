import { basename } from "node:path";
import { getOrCreate } from "../base/collections";
import { messageOf, UserError } from "../base/errors";
import { isAtOrUnder } from "../base/paths";
import { requireWritable } from "../base/writing";
import { CONFIG_NAME } from "../config/config";
import { authorIn } from "../decisions/author";
import { newStep } from "../decisions/log";
import type { AnnotatedFile, TextEdit } from "../formats/annotatedFile";
import { planExtraColumn } from "../formats/conll/extraColumn";
import { isColumnFile } from "../formats/conll/read";
import { projectFiles } from "../config/projectFiles";
import { writeEdits } from "../formats/writeEdits";
import { setUpMerging } from "../merging/setUp";
import type { Project } from "../project/project";
import type { Workspace } from "../project/workspace";
import { Declined, type Editor } from "./editor";
import { Journal, type Reversals } from "./journal";
import { planStep, type Plan } from "./plan";
import { reversalOf } from "./reversal";
import type { Edits, Step } from "./step";

export interface Applied extends Plan {
  readonly id: string;
  readonly reversals: Reversals;
}

export interface ApplyOptions {
  /** Also saves an open file that the user works in, unless it already had unsaved changes. */
  readonly save?: boolean;
}

/** The one way in which Nestling changes a corpus or its decisions. */
export class Writer {
  private readonly gitAuthors = new Map<Project, string>();
  /** How many files a project had when git was last told to merge them. */
  private readonly mergedFiles = new Map<Project, number>();

  /** @param statedAuthor Overrides git's user.name, unless it gives nothing. */
  constructor(
    readonly workspace: Workspace,
    private readonly editor: Editor,
    private readonly statedAuthor: () => string | undefined = () => undefined,
  ) {}

  authorIn(project: Project): string {
    return this.statedAuthor()?.trim() || getOrCreate(this.gitAuthors, project, () => authorIn(project.root));
  }

  /** @throws UserError when the step cannot be taken as things stand. */
  plan(project: Project, step: Step): Plan {
    project.requireReadable();
    const plan = planStep(this.workspace, project, step, this.authorIn(project));
    for (const path of plan.edits.keys()) this.requireEditable(project, path);
    return plan;
  }

  /** Changes the files and the log wholly or not at all. @throws UserError, Declined */
  async apply(project: Project, step: Step, options: ApplyOptions = {}): Promise<Applied> {
    let plan = this.plan(project, step);
    const narrow = [...plan.files].flatMap(([file, reasons]) => (reasons.length > 0 && wantsColumn(file) ? file : []));
    if (narrow.length > 0) {
      await this.apply(project, addingColumn(narrow), options);
      plan = this.plan(project, step);
    }
    const { files } = this.workspace;
    const state = (): string => [project.decisions.revision, ...pathsOf(plan).map((path) => files.stamp(path))].join();
    const plannedOn = state();
    const isAgreed = plan.warnings.length === 0 || (await this.editor.confirm(plan.warnings.join("\n"), "Go on"));
    if (!isAgreed) throw new Declined();
    if (plan.drafts.length + plan.edits.size === 0) return { ...plan, id: "", reversals: new Map() };

    const journal = new Journal(project.root);
    return journal.exclusively(async () => {
      this.rollBackOpenSteps(project, journal);
      if (state() !== plannedOn) {
        if (step.edits?.size) throw new UserError("The files changed meanwhile, so nothing was changed.", "Try again.");
        plan = this.plan(project, step);
      }
      return this.commit(project, journal, step.doing, plan, options);
    });
  }

  /** Logs a step whose edits the editor has made by itself, as it does for a quick fix. */
  async record(project: Project, step: Step, reversals: Reversals): Promise<void> {
    const journal = new Journal(project.root);
    await journal.exclusively(() => {
      const [id, { drafts }] = [newStep(), this.plan(project, { ...step, isWritten: true })];
      this.log(project, drafts, id);
      journal.begin(id, reversals);
      journal.finish(id);
    });
  }

  /** Clears up after a process that died in the middle of a step. */
  async recover(project: Project): Promise<void> {
    const journal = new Journal(project.root);
    if (journal.openSteps.length > 0) await journal.exclusively(() => this.rollBackOpenSteps(project, journal));
  }

  private async commit(
    project: Project,
    journal: Journal,
    doing: string,
    plan: Plan,
    { save }: ApplyOptions,
  ): Promise<Applied> {
    const { editor, workspace } = this;
    const id = newStep();
    const texts = new Map([...plan.edits.keys()].map((path) => [path, workspace.files.read(path)?.text ?? ""]));
    const reversals = new Map([...texts].map(([path, text]) => [path, reversalOf(text, plan.edits.get(path)!)]));
    const open = [...texts.keys()].filter((path) => editor.holds(path));
    const onDisk = [...texts.keys()].filter((path) => !open.includes(path));
    // The user saves the file that they work in, and we save those that are out of their sight.
    const toSave = open.filter(
      (path) => !editor.hasUnsavedChanges(path) && (save || workspace.fileAt(path)?.textPath !== path),
    );
    const inEditor = (of: (path: string) => readonly TextEdit[]): Edits =>
      new Map(open.map((path) => [path, of(path)]));

    if (texts.size > 0) journal.begin(id, reversals);
    let isEdited = false;
    try {
      for (const path of onDisk) writeEdits(path, plan.edits.get(path)!, texts.get(path)!, projectFiles);
      if (open.length > 0)
        await editor.edit(
          doing,
          inEditor((path) => plan.edits.get(path)!),
        );
      isEdited = open.length > 0;
      if (texts.size > 0) journal.requireOpen(id);
      if (plan.drafts.length > 0) this.log(project, plan.drafts, id);
    } catch (error) {
      if (isEdited)
        await editor.edit(
          `Undo ${doing}`,
          inEditor((path) => reversals.get(path)!.edits),
        );
      journal.rollBack(id, (path) => onDisk.includes(path));
      throw error;
    } finally {
      for (const path of onDisk) workspace.fileAt(path);
      editor.didWrite(onDisk);
    }
    if (texts.size > 0) journal.finish(id);
    for (const path of toSave) await editor.save(path);
    return { ...plan, id, reversals };
  }

  private log(project: Project, drafts: Plan["drafts"], id: string): void {
    project.decisions.append(drafts, id, this.authorIn(project), project.config.annotators.length > 1);
    this.prepareMerges(project);
  }

  /** A team's clone gets the merge driver with its first step. The step stands even if that fails. */
  private prepareMerges(project: Project): void {
    const files = project.config.annotators.length > 1 ? this.workspace.filesIn(project) : [];
    if (files.length === (this.mergedFiles.get(project) ?? 0)) return;
    this.mergedFiles.set(project, files.length);
    try {
      if (files.length > 0) setUpMerging(project.root, files);
    } catch (error) {
      this.editor.tell(`Git was not set up to merge labels. ${messageOf(error)}`);
    }
  }

  /** With the lock in hand, an open step is a dead one. It stands if it got as far as the log. */
  private rollBackOpenSteps(project: Project, journal: Journal): void {
    for (const step of journal.openSteps) {
      if (project.decisions.hasStep(step)) {
        journal.finish(step);
        continue;
      }
      try {
        const editedSince = journal.rollBack(step, (path) => this.isOf(project, path));
        const exceptions = editedSince.length > 0 ? `, except in ${editedSince.join(", ")}, edited since` : "";
        this.editor.tell(`An interrupted action was rolled back${exceptions}.`);
      } catch (error) {
        throw new UserError("An interrupted action could not be rolled back.", messageOf(error));
      }
      this.workspace.refreshAll();
    }
  }

  /** Before anything is written, so that one file cannot leave a step half done. */
  private requireEditable(project: Project, path: string): void {
    if (!this.isOf(project, path)) {
      throw new UserError(`${path} is outside ${project.root}, so nothing was changed.`, "Open its own folder.");
    }
    requireWritable(path);
    this.editor.requireEditable(path);
    const textPath = this.workspace.fileAt(path)?.textPath ?? path;
    if (textPath === path || !this.editor.hasUnsavedChanges(textPath)) return;
    throw new UserError(
      `${basename(textPath)} has unsaved changes, and its annotations must fit the text on disk.`,
      "Save or revert it first.",
    );
  }

  /** Whether it is one of the project's annotation files, or of those that declare its types. */
  private isOf({ root }: Project, path: string): boolean {
    const file = this.workspace.fileAt(path);
    const isEditable = file
      ? file.annotationPath === path
      : [CONFIG_NAME, "annotation.conf", "visual.conf"].includes(basename(path));
    return isEditable && isAtOrUnder(file?.textPath ?? path, root);
  }
}

function pathsOf({ edits, files }: Plan): string[] {
  return [...edits.keys(), ...[...files.keys()].flatMap(({ textPath, annotationPath }) => [textPath, annotationPath])];
}

function wantsColumn(file: AnnotatedFile): boolean {
  return isColumnFile(file) && file.conventions.nesting === "column";
}

export function addingColumn(files: readonly AnnotatedFile[]): Step {
  const plans = files.map((file) => [file.annotationPath, planExtraColumn(file)] as const);
  const edits = new Map(plans.map(([path, plan]) => [path, plan.edits]));
  return { doing: "adding a column", edits, warnings: plans.flatMap(([, { warnings }]) => warnings) };
}
