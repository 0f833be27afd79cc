import { basename } from "node:path";
import { messageOf, UserError } from "../../base/errors";
import { isAtOrUnder } from "../../base/paths";
import { CONFIG_NAME } from "../../config/config";
import type { TextEdit } from "../../formats/annotatedFile";
import type { Decision, DecisionDraft } from "../../review/decisionLines";
import { newStep } from "../../review/decisions";
import type { Host } from "../host";
import type { Project } from "../workspace/project";
import type { Workspace } from "../workspace/workspace";
import type { Delivery } from "./delivery";
import { fingerprintOf, Irreversible, reversalOf, type History, type Reversal } from "./history";
import { Journal } from "./journal";

/** By path. */
export type Edits = ReadonlyMap<string, readonly TextEdit[]>;
export type Reversals = ReadonlyMap<string, Reversal>;

/** Changes many files wholly or not at all: open ones through the editor, and the others on disk, opening no tab. */
export class Bulk {
  /** For each project entered, the journals that then seemed to be another window's. */
  private readonly unsettled = new WeakMap<Project, Journal[]>();

  constructor(
    private readonly workspace: Workspace,
    private readonly delivery: Delivery,
    private readonly history: History,
    private readonly host: Host,
    private readonly onDidWrite: (paths: readonly string[]) => void,
  ) {}

  /** One step for "Undo last decision". `doing` completes "Undid …". */
  async apply(doing: string, project: Project, edits: Edits, drafts: readonly DecisionDraft[] = []): Promise<void> {
    let recorded: Decision[] = [];
    const reversals = await this.commit(doing, project, edits, (step) => {
      recorded = project.decisions.record(drafts, step);
    });
    this.history.push(async () => {
      const back = this.reversing(reversals);
      if (!back) throw new Irreversible(`Files have changed since ${doing}.`, "Use the editor's undo, or git.");
      await this.commit(`Undo ${doing}`, project, back, (step) => project.decisions.takeBack(recorded, step));
      return back.size + recorded.length > 0 ? doing : undefined;
    });
  }

  /**
   * Call it in the same turn as the edits were planned.
   * @param record Appends the step to the decisions file. If it fails, the edits are reversed.
   */
  async commit(label: string, project: Project, edits: Edits, record?: (step: string) => void): Promise<Reversals> {
    // Done later, it would mistake our writes for those of the dead step that we may be repeating.
    if (this.unsettled.has(project)) this.recover(project);
    const { buffers } = this.workspace;
    const paths = [...edits.keys()].filter((path) => edits.get(path)!.length > 0);
    const texts = new Map(paths.map((path) => [path, buffers.textOf(path)]));
    for (const path of paths) this.requireWritable(project, path);
    const reversals = new Map(paths.map((path) => [path, reversalOf(texts.get(path)!, edits.get(path)!)]));
    const open = paths.filter((path) => buffers.get(path) && this.delivery.editorCanSave(path));
    const onDisk = new Map([...reversals].filter(([path]) => !open.includes(path)));
    // As with a single accept: the user saves a column file, and we save the partner of a text.
    const toSave = open.filter((path) => !buffers.get(path)!.unsaved && this.workspace.fileAt(path)?.textPath !== path);

    const journal = new Journal(project.root, newStep());
    if (onDisk.size > 0) journal.begin(onDisk);
    const written = new Map<string, Reversal>();
    try {
      for (const [path, reversal] of onDisk) {
        journal.write(path, edits.get(path)!, texts.get(path)!);
        written.set(path, reversal);
      }
      await this.editBuffers(label, open, edits);
      try {
        if (onDisk.size > 0) journal.requireOpen();
        record?.(journal.step);
      } catch (error) {
        const edited = new Map([...reversals].filter(([path]) => open.includes(path)));
        const back = this.reversing(edited) ?? new Map<string, TextEdit[]>();
        await this.editBuffers(`Undo ${label}`, [...back.keys()], back);
        throw error;
      }
      if (onDisk.size > 0) journal.end();
    } catch (error) {
      journal.rollBack(written);
      if (onDisk.size > 0) journal.end();
      throw error;
    } finally {
      this.onDidWrite([...written.keys()]);
    }
    for (const path of toSave) await this.host.save(buffers.uriOf(path));
    return reversals;
  }

  /** The edits that restore the files byte for byte. Undefined if one of them has been edited since. */
  reversing(reversals: Reversals): Edits | undefined {
    const back = new Map<string, readonly TextEdit[]>();
    for (const [path, { edits, before, after }] of reversals) {
      this.workspace.fileAt(path); // So that `commit` notices only what changes after this look.
      const now = fingerprintOf(this.workspace.buffers.textOf(path));
      if (now === after) back.set(path, edits);
      else if (now !== before) return undefined;
    }
    return back;
  }

  /** Clears up after a server that died in the middle of a step, before this one entered the project. */
  recover(project: Project): void {
    const [known, unsettled] = [this.unsettled.get(project), [] as Journal[]];
    this.unsettled.set(project, unsettled);
    try {
      for (const journal of known ?? Journal.allIn(project.root)) {
        if (journal.isOfAnotherWindow) {
          unsettled.push(journal);
          continue;
        }
        const message = journal.recover(project.decisions.hasStep(journal.step), (path) => this.isOf(project, path));
        if (message) this.host.tell("info", message);
      }
    } catch (error) {
      this.host.tell("error", `An interrupted bulk action could not be rolled back. ${messageOf(error)}`);
    }
  }

  /** Another window may have written it meanwhile, and nestling.json may name a corpus anywhere. */
  private requireWritable(project: Project, path: string): void {
    if (this.workspace.isStale(path)) {
      throw new UserError(`${basename(path)} changed meanwhile, so nothing was changed.`, "Try again.");
    }
    if (!this.isOf(project, path)) {
      throw new UserError(`${path} is outside ${project.root}, so nothing was changed.`, "Open its own folder.");
    }
    this.delivery.requireEditable(path);
  }

  /** Whether it is one of the project's annotation files, or of those that declare its types. */
  private isOf({ root }: Project, path: string): boolean {
    const file = this.workspace.fileAt(path);
    const isEditable = file ? file.annotationPath === path : [CONFIG_NAME, "annotation.conf"].includes(basename(path));
    return isEditable && isAtOrUnder(file?.textPath ?? path, root);
  }

  /** As one workspace edit, which an editor makes wholly or not at all. */
  private async editBuffers(label: string, paths: readonly string[], edits: Edits): Promise<void> {
    if (paths.length === 0) return;
    const edit = this.delivery.workspaceEdit(paths.map((path) => [path, edits.get(path)!] as const));
    if (await this.host.applyEdit(label, edit)) return;
    const names = paths.map((path) => basename(path)).join(", ");
    throw new UserError(`The editor did not change ${names}, so nothing was changed.`, "Try again.");
  }
}
