import type { Entity } from "../corpus/span";
import { FEWEST_AUDITED, type Figures, type ScoreTable } from "../protocol/report";
import type { Outcome } from "./analysis";
import { countsInside, estimateWithin } from "./auditEstimate";
import { overSeeds } from "./statistics";

/** The inner entities of each audited entity, in the order of {@link Outcome.inside}. Undefined while unanswered. */
export type Answers = readonly (readonly Entity[] | undefined)[];

/** Sums up the outcomes of several seeds, and leaves out what their labels cannot tell. */
export function scoreTable(seeds: readonly Outcome[], answers: Answers = []): ScoreTable {
  const [within, out, overall] = (["within", "out", "overall"] as const).map((part) =>
    overSeeds(seeds.map(({ scores }) => scores[part])),
  ) as [Figures, Figures, Figures];
  return { ...(within.gold > 0 && { within, overall }), out, audited: auditedFigures(seeds, answers) };
}

/** Undefined while the answers are too few, or hold no inner entity of the kind. */
export function auditedFigures(seeds: readonly Outcome[], answers: Answers, type?: string): Figures | undefined {
  const counted = (entities: readonly Entity[]): Entity[] =>
    entities.filter((entity) => type === undefined || entity.type === type);
  const outers = answers.flatMap((inner, index) => {
    const predicted = seeds.map(({ inside }) => counted(inside[index]!));
    return inner ? [countsInside(counted(inner), predicted)] : [];
  });
  return outers.length >= FEWEST_AUDITED && outers.some(({ gold }) => gold > 0) ? estimateWithin(outers) : undefined;
}
