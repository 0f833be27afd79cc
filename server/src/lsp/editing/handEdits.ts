import { basename } from "node:path";
import { UserError } from "../../base/errors";
import type { TextRange } from "../../corpus/document";
import { sameEntity, type Entity } from "../../corpus/span";
import type { AnnotatedFile, EditPlan, TextEdit } from "../../formats/annotatedFile";
import { flawInType } from "../../formats/changes";
import { nameOf, type Mention } from "../places";
import type { Workspace } from "../workspace/workspace";
import type { Decider } from "./decider";
import type { Delivery } from "./delivery";
import { fingerprintOf, Irreversible, reversalOf, type History, type Reversal } from "./history";

/** Changes that the user makes unprompted. `from` is the file that the user is working in, which is never saved. */
export class HandEdits {
  constructor(
    private readonly workspace: Workspace,
    private readonly delivery: Delivery,
    private readonly history: History,
    private readonly decider: Decider,
  ) {}

  /** Labels characters that need not be whole tokens. */
  async addRange(file: AnnotatedFile, range: TextRange, type: string): Promise<void> {
    await this.carryOut(file, file.planRange!(range, type), "Annotate", `annotating ${type}`, file.textPath);
  }

  /** Retypes or resizes an entity or, without `by`, deletes it. */
  async replace(mention: Mention, by: Entity | undefined, from: string): Promise<void> {
    const { file, at, sentence, entity } = mention;
    const flaw = by && flawInType(by.type);
    if (flaw) throw new UserError(flaw, "");
    if (!sentence.entities.some((label) => sameEntity(label, entity))) return this.decider.overrule(mention, by);
    const plan = file.plan([by ? { kind: "replace", at, entity, by } : { kind: "remove", at, entity }]);
    const [action, doing] = by ? ["Change", "changing"] : ["Delete", "deleting"];
    await this.carryOut(file, plan, action, `${doing} ${nameOf(mention)}`, from);
  }

  /** Makes edits that "Undo last decision" can reverse exactly. `doing` completes "Undid …". */
  async edit(doing: string, path: string, edits: readonly TextEdit[], from: string): Promise<void> {
    if (edits.length === 0) return;
    const reversal = reversalOf(this.workspace.buffers.textOf(path), edits);
    const save = path !== from;
    await this.delivery.apply(doing, path, edits, { save });
    this.history.push(() => this.reverse(doing, path, reversal, save));
  }

  private async carryOut(
    file: AnnotatedFile,
    plan: EditPlan,
    action: string,
    doing: string,
    from: string,
  ): Promise<void> {
    if (plan.unheld[0]) throw new UserError(plan.unheld[0].reason, "Nothing was changed.");
    this.decider.requireEditable(file);
    await this.decider.confirm(file, plan, action);
    await this.edit(doing, file.annotationPath, plan.edits, from);
  }

  private async reverse(doing: string, path: string, reversal: Reversal, save: boolean): Promise<string | undefined> {
    const now = fingerprintOf(this.workspace.buffers.textOf(path));
    if (now === reversal.before) return undefined;
    if (now !== reversal.after) {
      throw new Irreversible(`${basename(path)} has changed since ${doing}.`, "Use the editor's undo in that file.");
    }
    if (this.workspace.buffers.get(path)) await this.delivery.apply(`Undo ${doing}`, path, reversal.edits, { save });
    else this.delivery.write(path, reversal.edits);
    return doing;
  }
}
