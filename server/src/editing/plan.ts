import { groupBy, sameItems } from "../base/collections";
import { UserError } from "../base/errors";
import { fingerprintOf } from "../corpus/fingerprint";
import { overlaps, sameEntity, type Entity } from "../corpus/span";
import type { Decision, Draft } from "../decisions/lines";
import { entityOf, opposed, type Claim } from "../decisions/settle";
import type { AnnotatedFile, Change, TextEdit } from "../formats/annotatedFile";
import { flawInType, sentenceAt } from "../formats/changes";
import { summariseLabels } from "../formats/labelSummary";
import { isScored, type FileLabels } from "../project/labels";
import type { Project } from "../project/project";
import type { Workspace } from "../project/workspace";
import type { Edits, Ruling, Step, Target } from "./step";

/** What a step comes to in the files as they stand. Nothing is written yet. */
export interface Plan {
  readonly edits: Edits;
  readonly drafts: readonly Draft[];
  readonly warnings: readonly string[];
  /** The files that it has read, each with the reasons why it cannot hold some accepted entity. The log holds those. */
  readonly files: ReadonlyMap<AnnotatedFile, readonly string[]>;
}

type Wanted = Target & { readonly present: boolean };

/** @throws UserError when a sentence has changed since the step was made, or a label cannot be removed. */
export function planStep(workspace: Workspace, project: Project, step: Step, author: string): Plan {
  const { rulings = [], restorations = [], lines = [] } = step;
  const edits = new Map<string, readonly TextEdit[]>([...(step.edits ?? [])].filter(([, list]) => list.length > 0));
  const [drafts, warnings] = [[...lines], new Set(step.warnings)];
  const files = new Map<AnnotatedFile, string[]>();
  const rulingsByPath = groupBy(rulings, ({ path }) => path);
  const restorationsByPath = groupBy(restorations, ({ path }) => path);

  for (const path of new Set([...rulingsByPath.keys(), ...restorationsByPath.keys()])) {
    const ruled = rulingsByPath.get(path) ?? [];
    const wanted = ruled.flatMap((each) =>
      each.verdict === "complete" ? [] : { ...each, present: each.verdict === "accept" },
    );
    const file = fileWith([...ruled, ...(restorationsByPath.get(path) ?? [])], workspace.fileAt(path));
    const changes = changesFor([...wanted, ...(restorationsByPath.get(path) ?? [])], file);
    const plan = changes.length > 0 ? file.plan(changes) : { edits: [], refused: [], warnings: [] };
    const stuck = plan.refused.find(({ change }) => change.kind !== "add");
    if (stuck) throw new UserError(stuck.reason, "Nothing was changed.");
    if (plan.edits.length > 0) edits.set(file.annotationPath, plan.edits);
    for (const warning of plan.warnings) warnings.add(warning);
    files.set(file, [...new Set(plan.refused.map(({ reason }) => reason))]);

    const unwritten = new Set(plan.refused.map(({ change }) => keyOf(change)));
    const labels = project.labelsOf(file);
    labels.placement.keys.lookUp(ruled.map(fingerprintOf));
    const ruledBySentence = groupBy(ruled, ({ tokens }) => tokens);
    for (const ruling of ruled) {
      // To accept what is a label already decides nothing, and undoing it must not remove that label.
      const isIdle =
        ruling.verdict === "accept" && labels.at(ruling.at).entities.some((each) => sameEntity(each, ruling.entity));
      if (isIdle && !step.isWritten && !ruling.confirms) continue;
      const held = sentenceAt(file.documents, ruling.at)!.entities.find((each) => sameEntity(each, ruling.entity));
      const isLabel = held !== undefined && !isScored(held);
      const isWritten = ruling.verdict === "accept" && !isLabel && !unwritten.has(keyOf(ruling));
      const inCorpus = ruling.verdict !== "complete" && !ruling.confirms && (isLabel || isWritten);
      drafts.push({
        ...draftOf(ruling, ruledBySentence.get(ruling.tokens)!, labels, author),
        file: project.nameOf(file),
        ...(inCorpus && { inCorpus }),
      });
    }
  }
  if (drafts.length === 0 && edits.size > 0 && !step.isUpkeep) drafts.push({ verdict: "edit", doing: step.doing });
  return { edits, drafts, warnings: [...warnings], files };
}

function fileWith(targets: readonly Target[], file: AnnotatedFile | undefined): AnnotatedFile {
  for (const { at, tokens, entity } of targets) {
    const sentence = file && sentenceAt(file.documents, at);
    if (
      !sentence ||
      !sameItems(sentence.tokens, tokens) ||
      !(0 <= entity.start && entity.start < entity.end && entity.end <= tokens.length)
    ) {
      throw new UserError("The text has changed since this was offered, so nothing was done.", "Try again.");
    }
  }
  return file!;
}

function changesFor(wanted: readonly Wanted[], file: AnnotatedFile): Change[] {
  return [...groupBy(wanted, ({ at }) => `${at.documentIndex} ${at.sentenceIndex}`).values()].flatMap((inSentence) => {
    const { at } = inSentence[0]!;
    const held = (entity: Entity): Entity | undefined =>
      sentenceAt(file.documents, at)!.entities.find((each) => sameEntity(each, entity));
    const isLabel = (entity: Entity): boolean => held(entity) !== undefined && !isScored(held(entity)!);
    const added = inSentence
      .filter(({ present, entity }) => present && !isLabel(entity))
      .map(({ entity }) => entityOf(entity));
    const removed = inSentence.flatMap(({ present, entity }) => (present ? [] : (held(entity) ?? [])));
    const flaw = added.map(({ type }) => flawInType(type)).find(Boolean);
    // A type of several words is one that the file has already.
    const isInUse = ({ type }: Entity): boolean => summariseLabels(file.documents).types.has(type);
    if (flaw && !added.every(isInUse)) throw new UserError(flaw, "");
    const labels = removed.filter((entity) => !isScored(entity));
    // A changed entity keeps its place in the file, and in BRAT its id and its relations.
    if (added.length === 1 && labels.length === 1 && overlaps(added[0]!, labels[0]!)) {
      return [{ kind: "replace", at, entity: labels[0]!, by: added[0]! }];
    }
    return [
      ...labels.map((entity): Change => ({ kind: "remove", at, entity })),
      ...added.map((entity): Change => ({ kind: "add", at, entity })),
    ];
  });
}

/** @param together The rulings that its step makes in the same sentence. */
function draftOf(
  ruling: Ruling,
  together: readonly Ruling[],
  labels: FileLabels,
  author: string,
): Omit<Draft<Decision>, "file"> {
  const { at, tokens, verdict, entity, inner, inBulk, typeOnly, blind, confirms, unaware } = ruling;
  const claimOf = (each: Ruling): Claim => ({ ...each.entity, verdict: each.verdict, inner: each.inner });
  const [claim, others] = [claimOf(ruling), together.map(claimOf)];
  const overruled = labels
    .at(at)
    .decisions.filter((earlier) => opposed(earlier, claim, others))
    .filter((earlier) => !unaware || earlier.inBulk || earlier.author === author);
  return {
    verdict,
    text: tokens.slice(entity.start, entity.end).join(" "),
    ...entityOf(entity),
    inner: inner?.map(entityOf),
    sentence: labels.placement.keys.keyAt(at),
    ...(inBulk && { inBulk }),
    ...(typeOnly && { typeOnly }),
    blind,
    confirms,
    ...(overruled.length > 0 && { overrules: overruled.map(({ id }) => id) }),
  };
}

function keyOf({ at, entity }: Pick<Target, "at" | "entity">): string {
  return [at.documentIndex, at.sentenceIndex, entity.start, entity.end, entity.type].join();
}
