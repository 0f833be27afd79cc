import { groupBy } from "../base/collections";
import { ratio } from "./counts";

/** The official evaluator ignores every other type. */
export const bsnlpTypes = ["PER", "LOC", "ORG", "PRO", "EVT"] as const;

export interface ListedMention {
  readonly form: string;
  readonly type: string;
  /** The cross-lingual id. Gold forms that share one are one entity. */
  readonly entityId?: string;
}

/** The gold and predicted lists of one document. */
export interface ListComparison {
  readonly gold: readonly ListedMention[];
  readonly predicted: readonly ListedMention[];
}

/** The relaxed metrics count other things for precision than for recall, so each has its own numerator. */
export interface ListCounts {
  readonly correct: number;
  readonly predicted: number;
  readonly found: number;
  readonly gold: number;
}

export interface ListScore extends ListCounts {
  readonly precision: number;
  readonly recall: number;
  readonly f1: number;
}

export interface BsnlpScores {
  readonly strict: ListScore;
  readonly relaxedExact: ListScore;
  readonly relaxedPartial: ListScore;
}

/** The recognition metrics of the BSNLP 2019 shared task, as its evaluator 19.0.4 counts them. */
export function scoreBsnlp(documents: readonly ListComparison[], types: readonly string[] = bsnlpTypes): BsnlpScores {
  const counts = documents.flatMap((document) => types.map((type) => countType(document, type)));
  const total = (metric: keyof BsnlpScores): ListScore => scoreOf(counts.map((each) => each[metric]));
  return { strict: total("strict"), relaxedExact: total("relaxedExact"), relaxedPartial: total("relaxedPartial") };
}

function countType(document: ListComparison, type: string): Record<keyof BsnlpScores, ListCounts> {
  const ofType = (mention: ListedMention): boolean => mention.type.toUpperCase() === type;
  const gold = new Set(document.gold.filter(ofType).map(formOf));
  const predicted = new Set(document.predicted.filter(ofType).map(formOf));
  const entities = entitiesOf(document.gold.filter(ofType));

  const inBoth = [...predicted].filter((form) => gold.has(form)).length;
  const hit = entities.filter((forms) => forms.some((form) => predicted.has(form))).length;
  return {
    strict: { correct: inBoth, predicted: predicted.size, found: inBoth, gold: gold.size },
    relaxedExact: { correct: hit, predicted: hit + predicted.size - inBoth, found: hit, gold: entities.length },
    relaxedPartial: {
      correct: [...predicted].filter(sharesAWordWith(gold)).length,
      predicted: predicted.size,
      found: entities.filter((forms) => forms.some(sharesAWordWith(predicted))).length,
      gold: entities.length,
    },
  };
}

/** As in the official evaluator, all forms without an id make up one entity. */
function entitiesOf(mentions: readonly ListedMention[]): string[][] {
  return [...groupBy(mentions, (mention) => mention.entityId).values()].map((group) => group.map(formOf));
}

function formOf({ form }: ListedMention): string {
  return form.trim().toLowerCase();
}

function sharesAWordWith(forms: ReadonlySet<string>): (form: string) => boolean {
  const words = new Set([...forms].flatMap((form) => form.split(" ")));
  return (form) => form.split(" ").some((word) => words.has(word));
}

function scoreOf(counts: readonly ListCounts[]): ListScore {
  const sum = (field: keyof ListCounts): number => counts.reduce((total, each) => total + each[field], 0);
  const total = { correct: sum("correct"), predicted: sum("predicted"), found: sum("found"), gold: sum("gold") };
  const precision = ratio(total.correct, total.predicted);
  const recall = ratio(total.found, total.gold);
  return { precision, recall, f1: ratio(2 * precision * recall, precision + recall), ...total };
}
