import { basename } from "node:path";
import { groupBy } from "../../base/collections";
import { UserError } from "../../base/errors";
import { sameEntity, sameSpan, type Entity } from "../../corpus/span";
import type { AnnotatedFile, Change, EditPlan } from "../../formats/annotatedFile";
import { flawInType } from "../../formats/changes";
import type { Decision, DecisionDraft } from "../../review/decisionLines";
import type { FileDecisions } from "../../review/fileDecisions";
import { Declined, type Host } from "../host";
import { nameOf, placeAt, type Mention } from "../places";
import type { Project } from "../workspace/project";
import type { Workspace } from "../workspace/workspace";
import type { Bulk } from "./bulk";
import type { Delivery } from "./delivery";
import type { History } from "./history";

/** Accepts and rejects single entities, and takes such decisions back. */
export class Decider {
  constructor(
    private readonly workspace: Workspace,
    private readonly delivery: Delivery,
    private readonly bulk: Bulk,
    private readonly history: History,
    private readonly host: Host,
  ) {}

  /** @throws UserError when an edit planned on the file as it stands could damage it. */
  requireEditable({ textPath, annotationPath }: AnnotatedFile): void {
    const project = this.workspace.projectOf(textPath);
    project.requireConfig();
    this.delivery.requireEditable(annotationPath);
    if (textPath !== annotationPath && this.workspace.buffers.get(textPath)?.unsaved) {
      throw new UserError(
        `${basename(textPath)} has unsaved changes, and its annotations must fit the text on disk.`,
        "Save or revert it first.",
      );
    }
  }

  /** @throws UserError when the entity can be neither written nor recorded. */
  planAccept({ file, at, entity: { start, end, type } }: Mention): EditPlan {
    const flaw = flawInType(type);
    if (flaw) throw new UserError(flaw, "");
    void this.workspace.projectOf(file.textPath).decisions;
    const plan = file.plan([{ kind: "add", at, entity: { start, end, type } }]);
    if (plan.edits.length > 0) this.requireEditable(file);
    return plan;
  }

  /** Writes the entity into the corpus or, where the format cannot hold it, into the decisions file. */
  async accept(mention: Mention): Promise<EditPlan> {
    const { file } = mention;
    const plan = this.planAccept(mention);
    await this.confirm(file, plan, "Accept");
    const save = file.annotationPath !== file.textPath;
    await this.delivery.apply(`Accept ${nameOf(mention)}`, file.annotationPath, plan.edits, { save });
    this.record(mention, "accept", { inCorpus: plan.unheld.length === 0 });
    return plan;
  }

  /** With `inCorpus`, for an accept that is already written as a label. */
  record({ file, at, entity }: Mention, verdict: Decision["verdict"], { inCorpus = false } = {}): void {
    this.recordStep(file, (placed) => [placed.draft(at, verdict, entity, { inCorpus })]);
  }

  /** Changes or, without `by`, deletes an accepted entity that only the decisions file holds. */
  overrule({ file, at, entity }: Mention, by: Entity | undefined): void {
    this.recordStep(file, (placed) => [
      ...(by && sameSpan(by, entity) ? [] : [placed.draft(at, "reject", entity)]),
      ...(by ? [placed.draft(at, "accept", by)] : []),
    ]);
  }

  /** The history lasts as long as the server. Beyond it, the decisions file knows the user's earlier steps. */
  async undo(project: Project | undefined): Promise<string | undefined> {
    let undone = await this.history.undo();
    while (undone === undefined && project && project.decisions.lastStep().length > 0) {
      undone = await this.takeBack(project, project.decisions.lastStep());
    }
    return undone;
  }

  /** Removes the labels that the decisions wrote. Undefined if none of them was still in force. */
  async takeBack(project: Project, decisions: readonly Decision[]): Promise<string | undefined> {
    const log = project.decisions;
    const standing = new Set(log.standing().map(({ id }) => id));
    const step = decisions.filter(({ id }) => standing.has(id));
    const written = groupBy(
      step.filter(({ inCorpus }) => inCorpus),
      (decision) => log.pathOf(decision),
    );
    const removals = [...written].flatMap(([path, accepts]) => this.planRemoval(project, path, accepts) ?? []);
    for (const { file, plan } of removals) await this.confirm(file, plan, "Undo");
    const edits = new Map(removals.map(({ file, plan }) => [file.annotationPath, plan.edits]));
    await this.bulk.commit("Undo last decision", project, edits, (id) => log.takeBack(step, id));

    const [first, ...others] = step;
    if (!first || (removals.length === 0 && step.every(({ inCorpus }) => inCorpus))) return undefined;
    return others.length > 0 ? `${step.length} decisions` : `${first.verdict}ing ${first.type}: ${first.text}`;
  }

  /** Asks about a plan's consequences, if it has any. @throws Declined */
  async confirm(file: AnnotatedFile, { warnings }: EditPlan, action: string): Promise<void> {
    if (warnings.length > 0 && !(await this.host.confirm(warnings.join("\n"), action))) throw new Declined();
    this.requireUnchanged(file);
  }

  /** For after a question, during which the user or git may have changed the file. */
  requireUnchanged(file: AnnotatedFile): void {
    if (this.workspace.fileAt(file.textPath) === file) return;
    throw new UserError(`${basename(file.annotationPath)} changed meanwhile, so it was left alone.`, "Try again.");
  }

  private recordStep(file: AnnotatedFile, draft: (placed: FileDecisions) => DecisionDraft[]): void {
    const project = this.workspace.projectOf(file.textPath);
    const step = project.decisions.record(draft(project.decisions.forFile(file)));
    this.history.push(() => this.takeBack(project, step));
  }

  private planRemoval(
    { decisions: log }: Project,
    path: string,
    accepts: readonly Decision[],
  ): { file: AnnotatedFile; plan: EditPlan } | undefined {
    const file = this.workspace.fileAt(path);
    if (!file) return undefined;
    const placed = log.forFile(file);
    const changes = accepts.flatMap((decision): Change[] => {
      const at = placed.positionOf(decision);
      const entity = at && placeAt(file, at)?.sentence.entities.find((label) => sameEntity(label, decision));
      return entity ? [{ kind: "remove", at, entity }] : [];
    });
    if (changes.length === 0) return undefined;
    this.requireEditable(file);
    const plan = file.plan(changes);
    if (plan.unheld[0]) throw new UserError(plan.unheld[0].reason, "Remove the label by hand, then undo again.");
    return { file, plan };
  }
}
