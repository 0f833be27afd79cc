import { spanText, type Sentence, type SentenceAddress } from "../corpus/document";
import { forEachOverlap } from "../corpus/overlaps";
import { crosses, sameSpan, type Entity } from "../corpus/span";
import type { AnnotatedFile, Change, Fix, Problem } from "./annotatedFile";
import { allowOverlap, allows, declareType, type Overlap } from "./brat/configuration";
import { isBratFile } from "./brat/read";
import { sentenceAt } from "./changes";
import { summariseLabels } from "./labelSummary";
import { rangeOf } from "./prose";
import { isSlipFor, nearestFirst, typesWithoutSlips } from "./typeNames";
import { quote } from "./wording";

const MOST_TYPES_OFFERED = 6;

/** What is wrong with labels that were read well, in any format: their types, and how they overlap. */
export function labelProblems(file: AnnotatedFile, previous?: AnnotatedFile): Problem[] {
  const problems: Problem[] = [];
  const { types: counts, byDocument } = summariseLabels(file.documents, previous?.documents);
  const known = file.declaredTypes.size > 0 ? new Set(file.declaredTypes.keys()) : typesWithoutSlips(counts);
  const unknown = [...counts.keys()].filter((type) => !known.has(type));
  byDocument.forEach(({ types, overlapping }, documentIndex) => {
    const hasUnknown = unknown.some((type) => types.has(type));
    if (!hasUnknown && overlapping.length === 0) return;
    const { sentences } = file.documents[documentIndex]!;
    for (const sentenceIndex of hasUnknown ? sentences.keys() : overlapping) {
      const at = { documentIndex, sentenceIndex };
      const { entities } = sentences[sentenceIndex]!;
      for (const entity of entities) if (!known.has(entity.type)) problems.push(unknownType(file, at, entity, known));
      forEachOverlap(entities, (first, second) => {
        const problem = overlapProblem(file, at, first, second);
        if (problem) problems.push(problem);
      });
    }
  });
  return problems;
}

/** A problem with one entity, shown where the annotation file states it. Its fixes are planned when asked for. */
export function entityProblem(
  file: AnnotatedFile,
  at: SentenceAddress,
  entity: Entity,
  details: Pick<Problem, "severity" | "code" | "message">,
  planFixes: () => Fix[],
): Problem {
  const inText = rangeOf(sentenceAt(file.documents, at)!, entity);
  return {
    ...details,
    path: file.annotationPath,
    range: file.annotationRanges(at, entity)[0] ?? inText,
    ...(file.textPath !== file.annotationPath && { inText }),
    get fixes() {
      return planFixes();
    },
  };
}

/** No fix if the file cannot hold the change, or if it has consequences that a user must confirm. */
function fixMaking(file: AnnotatedFile, title: string, change: Change): Fix[] {
  const { edits, refused, warnings } = file.plan([change]);
  return refused.length > 0 || warnings.length > 0 ? [] : [{ title, path: file.annotationPath, edits }];
}

export function retyping(file: AnnotatedFile, at: SentenceAddress, entity: Entity, type: string): Fix[] {
  return fixMaking(file, `Change the type to ${type}`, { kind: "replace", at, entity, by: { ...entity, type } });
}

function unknownType(file: AnnotatedFile, at: SentenceAddress, entity: Entity, known: Set<string>): Problem {
  const conf =
    isBratFile(file) && file.configuration.entityTypes.size > 0 ? file.configuration.annotationConf : undefined;
  const message =
    file.declaredTypes.size > 0
      ? `${conf ? "annotation.conf" : "nestling.json"} does not declare the type ${quote(entity.type)}.`
      : `The type ${quote(entity.type)} looks like a slip for ${[...known].find((type) => isSlipFor(entity.type, type))}.`;
  return entityProblem(file, at, entity, { severity: "warning", code: "unknown-type", message }, () => {
    const likeliest = nearestFirst(known, entity.type).slice(0, MOST_TYPES_OFFERED);
    return [
      ...likeliest.flatMap((type) => retyping(file, at, entity, type)),
      ...(conf ? [declareType(conf, entity.type)] : []),
    ];
  });
}

function overlapProblem(file: AnnotatedFile, at: SentenceAddress, first: Entity, second: Entity): Problem | undefined {
  const overlap: Overlap = crosses(first, second) ? "cross" : sameSpan(first, second) ? "equal" : "contain";
  // A project without any rule has not thought about nesting, and brat does not check it by default.
  const rules = isBratFile(file) && file.configuration.overlapRules.length > 0 ? file.configuration : undefined;
  if (rules ? allows(rules, overlap, second.type, first.type) : overlap !== "cross") return undefined;

  const sentence: Sentence = sentenceAt(file.documents, at)!;
  const name = (entity: Entity): string =>
    `${entity.type} ${quote(spanText(file.documents[at.documentIndex]!, sentence, entity))}`;
  const details =
    overlap === "cross"
      ? { code: "crossing-spans", message: `${name(second)} crosses ${name(first)}: neither contains the other.` }
      : {
          code: "forbidden-nesting",
          message: `annotation.conf does not allow ${name(second)} ${overlap === "equal" ? "on" : "inside"} ${name(first)}.`,
        };
  const resizing = (title: string, entity: Entity, by: Entity): Fix[] =>
    overlap === "cross" ? fixMaking(file, title, { kind: "replace", at, entity, by }) : [];
  return entityProblem(file, at, second, { severity: "warning", ...details }, () => [
    ...(rules ? [allowOverlap(rules.annotationConf!, overlap, second.type, first.type)] : []),
    ...resizing(`Extend ${name(first)} to contain the other`, first, { ...first, end: second.end }),
    ...resizing(`Start ${name(second)} after the other`, second, { ...second, start: first.end }),
    ...fixMaking(file, `Delete ${name(second)}`, { kind: "remove", at, entity: second }),
  ]);
}
