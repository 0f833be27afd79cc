import { basename } from "node:path";
import { groupBy } from "../../base/collections";
import { UserError } from "../../base/errors";
import { crosses, sameEntity, sameSpan } from "../../corpus/span";
import type { AnnotatedFile, Change, TextEdit } from "../../formats/annotatedFile";
import { flawInType } from "../../formats/changes";
import { counted } from "../../formats/wording";
import type { Decision, DecisionDraft } from "../../review/decisionLines";
import type { FileDecisions } from "../../review/fileDecisions";
import { Declined } from "../host";
import { nameOf, type Mention } from "../places";
import type { Service } from "../service";
import type { Queued } from "./corpusReview";

export interface Ruling extends Mention {
  readonly verdict: Decision["verdict"];
  /** The entity is not one that was suggested. */
  readonly added?: boolean;
}

/**
 * Writes the accepted entities and records every ruling, as one step to undo.
 * @param preview Ask first, with the number of mentions and files.
 * @returns What was done, in words.
 */
export async function decideTogether(
  service: Service,
  rulings: readonly Ruling[],
  { preview = false } = {},
): Promise<string> {
  const { workspace, decider, bulk, history, host } = service;
  if (rulings.length === 0) throw new UserError("There is nothing to decide.", "");
  const project = workspace.projectOf(rulings[0]!.file.textPath);
  const log = project.decisions;
  const edits = new Map<string, readonly TextEdit[]>();
  const drafts: DecisionDraft[][] = [];
  const warnings = new Set<string>();
  const byFile = groupBy(rulings, ({ file }) => file);

  for (const [file, inFile] of byFile) {
    const placed = log.forFile(file);
    const changes = inFile.map((ruling) => changesFor(ruling, placed));
    const plan = file.plan(changes.flat());
    if (plan.edits.length > 0) decider.requireEditable(file);
    const unheld = new Set(plan.unheld.map(({ change }) => change));
    edits.set(file.annotationPath, plan.edits);
    for (const warning of plan.warnings) warnings.add(warning);
    drafts.push(
      inFile.map(({ at, verdict, entity, added }, index) => {
        const inCorpus = verdict === "accept" && !changes[index]!.some((change) => unheld.has(change));
        return placed.draft(at, verdict, entity, { inCorpus, added });
      }),
    );
  }

  const [verb, subject] = describe(rulings);
  if (preview || warnings.size > 0) {
    const question = `${verb} ${subject} in ${placesIn([...byFile.keys()])}? One undo takes it back.`;
    if (!(await host.confirm([question, ...warnings].join("\n"), verb))) throw new Declined();
    for (const file of byFile.keys()) decider.requireUnchanged(file);
  }

  let recorded: Decision[] = [];
  const reversals = await bulk.commit(`${verb} ${subject}`, project, edits, (step) => {
    recorded = log.record(drafts.flat(), step);
  });
  history.push(async () => {
    const back = bulk.reversing(reversals);
    const standing = new Set(log.standing().map(({ id }) => id));
    // Once the files or the decisions have moved on, only the labels that are still there can be picked out.
    if (!back || !recorded.every(({ id }) => standing.has(id))) return decider.takeBack(project, recorded);
    await bulk.commit("Undo last decision", project, back, (step) => log.takeBack(recorded, step));
    return `${verb.toLowerCase()}ing ${subject}`;
  });
  return `${verb}ed ${subject}.`;
}

function changesFor(ruling: Ruling, placed: FileDecisions): Change[] {
  const { at, sentence, verdict } = ruling;
  const { start, end, type } = ruling.entity;
  const entity = { start, end, type };
  // Settling a disagreement removes the label that the losing side wrote.
  const disputed = placed.at(at).disagreements.flat();
  const overruled = sentence.entities
    .filter((label) => sameSpan(label, entity) && (verdict === "reject" || label.type !== type))
    .filter((label) => disputed.some((side) => side.inCorpus && sameEntity(side, label)));
  const removals = overruled.map((label): Change => ({ kind: "remove", at, entity: label }));
  if (verdict === "reject" || sentence.entities.some((label) => sameEntity(label, entity))) return removals;

  const flaw = flawInType(type);
  if (flaw) throw new UserError(flaw, "");
  if (sentence.entities.some((label) => crosses(label, entity))) {
    throw new UserError(`${nameOf(ruling)} now crosses a label, so nothing was changed.`, "Decide again.");
  }
  return [...removals, { kind: "add", at, entity }];
}

/** Such as "Accept" and "12 mentions of LOC: Oslo". A rejection that makes way for an accept goes unsaid. */
function describe(rulings: readonly Ruling[]): [verb: string, subject: string] {
  const accepts = rulings.filter(({ verdict }) => verdict === "accept");
  const named = accepts.length > 0 ? accepts : rulings;
  const names = new Set(named.map(nameOf));
  const [name] = names;
  const several =
    names.size === 1 ? `${counted(named.length, "mention")} of ${name}` : counted(named.length, "suggestion");
  return [accepts.length > 0 ? "Accept" : "Reject", named.length === 1 ? name! : several];
}

function placesIn(files: readonly AnnotatedFile[]): string {
  return files.length === 1 ? basename(files[0]!.textPath) : counted(files.length, "file");
}

export function rulingOn(verdict: Ruling["verdict"]): (queued: Queued) => Ruling {
  return ({ source, suggestion }) => ({ ...source, entity: suggestion, verdict });
}
