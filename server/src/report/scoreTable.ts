import type { Entity } from "../corpus/span";
import { FEWEST_AUDITED, type Figures, type ScoreTable } from "../protocol/report";
import type { Outcome } from "./analysis";
import { countsInside, estimateWithin } from "./auditEstimate";
import type { BlindAnswer } from "./blindAnswers";
import { overSeeds } from "./statistics";

/** In the order of {@link Outcome.inside}. */
export type Answers = readonly BlindAnswer[];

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
  const outers = answers.map(({ inner, weight }, index) => {
    const predicted = seeds.map(({ inside }) => counted(inside[index]!));
    return countsInside(counted(inner), predicted, weight);
  });
  return outers.length >= FEWEST_AUDITED && outers.some(({ gold }) => gold > 0) ? estimateWithin(outers) : undefined;
}
