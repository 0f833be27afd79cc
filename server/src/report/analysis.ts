import { createHash } from "node:crypto";
import { entityKey, isStrictlyInside, type Candidate, type Entity } from "../corpus/span";
import type { DecodingName, ErrorList } from "../protocol/report";
import type { ScoredSentence } from "../protocol/runs";
import type { Lexicon } from "../ranking/lexicon";
import { DEFAULT_THRESHOLD } from "../ranking/ranker";
import type { Decoder } from "../runs/ranking";
import { applyRules, type Rule } from "../corpus/rules";
import type { Score } from "../scoring/counts";
import { scoreByType, scoreNested, type Comparison, type NestedScores } from "../scoring/nested";
import { listErrors } from "./errors";
import { scoreLanguages, type LanguageScores } from "./languageScores";

const THRESHOLDS = [0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95];

/** The paper keeps a type as soon as it is likelier than `none`. */
const defaultThresholds: Record<DecodingName, number> = { default: DEFAULT_THRESHOLD, paper: 0.5 };

/** All that one trained model said. Every figure of the report follows from it, with no further prediction. */
export interface ModelOutput {
  readonly decoding: DecodingName;
  readonly decode: Decoder;
  readonly lexicon: Lexicon;
  readonly scored: readonly ScoredSentence[];
  readonly audited: readonly AuditedOutput[];
}

interface Output {
  readonly tokens: readonly string[];
  readonly candidates: readonly Candidate[];
}

export interface AuditedOutput extends Output {
  readonly outer: Entity;
}

/** How one way of decoding fared. */
export interface Outcome {
  readonly scores: NestedScores;
  /** What it found inside each audited entity. */
  readonly inside: readonly (readonly Entity[])[];
}

export interface RunAnalysis {
  /** Equal for runs that were scored on the same sentences with the same labels. */
  readonly labelsFingerprint: string;
  readonly sentences: number;
  readonly plain: Outcome;
  readonly postProcessed: Outcome;
  readonly withinByType: ReadonlyMap<string, Score>;
  readonly languages: readonly LanguageScores[];
}

/** What the report shows of its featured run alone. */
export interface RunDetail {
  readonly thresholds: readonly (Outcome & { readonly threshold: number })[];
  readonly defaultThreshold: number;
  readonly errors: ErrorList;
}

export function analyse(output: ModelOutput, rules: readonly Rule[]): RunAnalysis {
  const decode = decoder(output);
  const decoded = new Map([...output.scored, ...output.audited].map((each: Output) => [each, decode(each)]));
  const comparisons = output.scored.map((each) => ({ ...each, predicted: decoded.get(each)! }));
  const labels = JSON.stringify(output.scored.map(({ tokens, gold }) => [tokens, gold.map(entityKey)]));
  return {
    labelsFingerprint: createHash("sha256").update(labels).digest("hex"),
    sentences: output.scored.length,
    plain: outcomeOf(output, (each) => decoded.get(each)!),
    postProcessed: outcomeOf(output, (each) => applyRules(decoded.get(each)!, rules)),
    withinByType: withinByType(comparisons),
    languages: scoreLanguages(comparisons),
  };
}

export function detail(output: ModelOutput): RunDetail {
  const thresholds = [...new Set([...THRESHOLDS, defaultThresholds[output.decoding]])].sort((a, b) => a - b);
  const decode = decoder(output);
  const comparisons = output.scored.map((sentence) => ({ ...sentence, predicted: decode(sentence) }));
  return {
    thresholds: thresholds.map((threshold) => ({ threshold, ...outcomeOf(output, decoder(output, threshold)) })),
    defaultThreshold: defaultThresholds[output.decoding],
    errors: listErrors(comparisons, output.lexicon),
  };
}

export function withinByType(comparisons: readonly Comparison[]): Map<string, Score> {
  const labelled = scoreByType(comparisons).filter(([, { overall }]) => overall.gold > 0);
  return new Map(labelled.map(([type, { within }]) => [type, within]));
}

function decoder({ decode }: ModelOutput, threshold?: number): (output: Output) => Entity[] {
  return ({ tokens, candidates }) => decode(tokens, candidates, threshold);
}

function outcomeOf({ scored, audited }: ModelOutput, predict: (output: Output) => readonly Entity[]): Outcome {
  return {
    scores: scoreNested(scored.map((sentence) => ({ gold: sentence.gold, predicted: predict(sentence) }))),
    inside: audited.map((item) => predict(item).filter((entity) => isStrictlyInside(entity, item.outer))),
  };
}
