import { parentOf } from "../corpus/nesting";
import { distinctEntities, overlaps, sameEntity, sameSpan, type Entity, type Span } from "../corpus/span";
import type { EntityError, ErrorGroup, ErrorKind, ErrorList, SentencePlace } from "../protocol/report";
import type { Lexicon } from "../ranking/lexicon";
import type { Comparison } from "../scoring/nested";
import { groupsOf } from "./collections";

export type PlacedComparison = SentencePlace & Comparison;

type Finding = EntityError & Omit<ErrorGroup, "errors">;

/**
 * Every false and missed entity, by the kinds that Zhu et al. (2022) report.
 * @param lexicon The training labels, which tell the strings that never stand alone.
 */
export function listErrors(comparisons: readonly PlacedComparison[], lexicon?: Lexicon): ErrorList {
  // With no inner label anywhere, nobody knows whether an inner prediction is wrong.
  const judgesWithin = comparisons.some(({ gold }) => gold.some((entity) => parentOf(entity, gold)));
  const sentences: SentencePlace[] = [];
  const findings: Finding[] = [];
  for (const comparison of comparisons) {
    const found = findErrors(comparison, sentences.length, lexicon).filter(({ within }) => judgesWithin || !within);
    if (found.length === 0) continue;
    const { path, documentId, sentenceIndex, tokens } = comparison;
    sentences.push({ path, documentId, sentenceIndex, tokens });
    findings.push(...found);
  }

  const wording = ({ sentence, entity }: Finding): unknown => [
    entity.type,
    sentences[sentence]!.tokens.slice(entity.start, entity.end),
  ];
  const groups = groupsOf(findings, ({ side, within, kind }) => [side, within, kind]).map((group) => {
    const { side, within, kind } = group[0];
    const commonestFirst = groupsOf(group, wording).sort((a, b) => b.length - a.length);
    const errors = commonestFirst
      .flat()
      .map(({ sentence, entity, outer, instead }) => ({ sentence, entity, outer, instead }));
    return { side, within, kind, errors };
  });
  return { sentences, groups: groups.sort((a, b) => b.errors.length - a.errors.length) };
}

function findErrors({ tokens, gold, predicted }: PlacedComparison, sentence: number, lexicon?: Lexicon): Finding[] {
  const falseOnes = without(predicted, gold);
  const missed = without(gold, predicted);
  const standsAlone = (span: Span): boolean =>
    lexicon?.phrases.matches(lexicon.words.of(tokens)).some((match) => sameSpan(match, span)) ?? true;

  const explain = (side: Finding["side"], entity: Entity, rivals: readonly Entity[]): Finding => {
    const outer = parentOf(entity, gold);
    const retyped = rivals.find((rival) => sameSpan(rival, entity));
    const resized = rivals.find((rival) => rival.type === entity.type && overlaps(rival, entity));
    let kind: ErrorKind = "other";
    if (retyped) kind = "wrong-type";
    else if (resized) kind = "boundary";
    else if (side === "false" && outer?.type === entity.type) kind = "part-of-name";
    else if (side === "missed" && !standsAlone(entity)) kind = "never-alone";
    return { side, within: outer !== undefined, kind, sentence, entity, outer, instead: retyped ?? resized };
  };
  return [
    ...falseOnes.map((entity) => explain("false", entity, missed)),
    ...missed.map((entity) => explain("missed", entity, falseOnes)),
  ];
}

function without(entities: readonly Entity[], others: readonly Entity[]): Entity[] {
  return distinctEntities(entities)
    .filter((entity) => !others.some((other) => sameEntity(entity, other)))
    .map(({ start, end, type }) => ({ start, end, type }));
}
