import { sum } from "../base/collections";
import { contains, hasEntity } from "../corpus/span";
import type { BlindDraw, Decision } from "../decisions/lines";
import { entityOf, undecided } from "../decisions/settle";
import type { Assessment } from "./assessment";
import type { Finding, Pool } from "./estimate";
import { isOpen, wasRead, wholeAnswers, type Mention, type OuterEntity } from "./outerEntities";
import { labelsInside, suggestedIn } from "./questions";
import { isTraining, type Suggester } from "./suggester";

/**
 * Corpora disagree with themselves, so an answer about another mention leaves errors in this one: a few where it was
 * completed, and more for each entity that was accepted or rejected in it.
 */
const UNREAD_RISKS = { complete: 0.015, accept: 0.3, reject: 0.1 };

interface Chance extends Mention {
  readonly risk: number;
  readonly weight: number;
}

const POOLS = ["train", "heldOut"] as const;
export type PoolName = (typeof POOLS)[number];

/** The mentions that nobody has read, from which blind cards are drawn. */
export class BlindPools {
  /** In training, likely errors are drawn more often. Dev and test are drawn evenly, so that any part is a fair sample. */
  readonly unread: Record<PoolName, Chance[]> = { train: [], heldOut: [] };
  /** The labels and suggestions in training. */
  readonly standing: number;
  /** How many entities its outer ones are expected to hold. */
  readonly expected: number;
  private readonly mentions: Record<PoolName, Mention[]> = { train: [], heldOut: [] };
  private readonly answered: { mention: Mention; answer: Decision }[] = [];

  constructor(
    assessments: ReadonlyMap<OuterEntity, Assessment>,
    private readonly suggester: Suggester,
    private readonly threshold?: number,
  ) {
    let [standing, expected] = [0, 0];
    for (const [{ mentions }, assessment] of assessments) {
      for (const mention of mentions) {
        this.mentions[poolOf(mention)].push(mention);
        const isDecided = mention.sentence.labels.history.length > 0;
        if (isDecided)
          for (const answer of wholeAnswers(mention)) if (answer.blind) this.answered.push({ mention, answer });
        if (!isTraining(mention.sentence)) {
          if (isOpen(mention)) this.unread.heldOut.push({ ...mention, risk: 1, weight: 1 });
          continue;
        }
        const isAskable = !isDecided || isOpen(mention);
        standing += isAskable ? assessment.standing : labelsInside(mention).length;
        expected += isAskable ? assessment.expected : labelsInside(mention).length;
        const risk = (isAskable ? assessment.risk : 0) + (isDecided ? unreadRiskIn(mention) : 0);
        if (risk > 0)
          this.unread.train.push({
            sentence: mention.sentence,
            outer: mention.outer,
            risk,
            weight: Math.sqrt(risk),
          });
      }
    }
    [this.standing, this.expected] = [standing, expected];
  }

  get answers(): number {
    return this.answered.length;
  }

  riskIn(pool: PoolName): number {
    return sum(this.unread[pool].map(({ risk }) => risk));
  }

  /** @param fraction From 0 up to 1, at random. */
  draw(
    pool: PoolName,
    fraction: number,
    isAllowed: (mention: Mention) => boolean,
  ): { mention: Mention; draw: BlindDraw } | undefined {
    const chances = this.unread[pool].filter(isAllowed);
    const total = sum(chances.map(({ weight }) => weight));
    let left = fraction * total;
    const drawn = chances.find(({ weight }) => (left -= weight) < 0) ?? chances.at(-1);
    if (!drawn) return undefined;
    const risk = sum(chances.map((each) => each.risk));
    return {
      mention: drawn,
      draw: { chance: drawn.weight / total, risk, stood: standingIn(drawn, this.suggester, this.threshold) },
    };
  }

  /** @param withSuggested Where suggestions count. Elsewhere the labels are judged alone, as a release has them. */
  pools(withSuggested: readonly PoolName[] = POOLS): Pool[] {
    return POOLS.map((pool) => {
      const withSuggestions = withSuggested.includes(pool);
      const risk = this.riskIn(pool);
      const findings = this.answered.flatMap(({ mention, answer }) =>
        poolOf(mention) === pool ? this.findingOf(mention, answer, risk, withSuggestions) : [],
      );
      if (findings.length === 0) return { findings, standing: 0 };
      const standing =
        pool === "train"
          ? this.standing
          : sum(this.mentions.heldOut.map((each) => standingIn(each, this.suggester, this.threshold).length));
      if (withSuggestions) return { findings, standing };
      const labels = sum(this.mentions[pool].map((each) => labelsInside(each).length));
      return { findings, standing: labels, omitted: standing - labels };
    });
  }

  /** A card that was not drawn at random, such as a shared one, tells nothing about the rest. */
  private findingOf(
    mention: Mention,
    { blind, inner = [] }: Decision,
    riskNow: number,
    withSuggestions: boolean,
  ): Finding[] {
    const { chance, risk, stood } = blind!;
    const against = (before: Stood, weight: number): Finding[] => {
      const wrong = before.filter((each) => !hasEntity(inner, each));
      // Where suggestions count as missing, a wrong one is one fewer that is.
      const unpublished = withSuggestions ? 0 : wrong.filter(({ suggested }) => suggested).length;
      return [
        {
          spurious: wrong.length - unpublished,
          missing: inner.filter((each) => !hasEntity(before, each)).length - unpublished,
          weight,
        },
      ];
    };
    // Expected errors also rise, when answers bring hidden ones to light. The true number does not rise with them.
    if (stood) return chance && risk ? against(stood, Math.min(1, riskNow / risk) / chance) : [];
    // An audit drew evenly and has taught nothing, so today's suggestions for its bare entity are a fair sample.
    const bare = { ...mention, sentence: { ...mention.sentence, labels: undecided(mention.sentence) } };
    return against(
      standingIn(bare, this.suggester, this.threshold),
      this.unread[poolOf(mention)].filter(isOpen).length,
    );
  }
}

type Stood = NonNullable<BlindDraw["stood"]>;

export function standingIn(mention: Mention, suggester: Suggester, threshold?: number): Stood {
  const suggested = suggestedIn(mention, suggester, threshold);
  return [...labelsInside(mention).map(entityOf), ...suggested.map((each) => ({ ...entityOf(each), suggested: true }))];
}

function unreadRiskIn(mention: Mention): number {
  if (wasRead(mention)) return 0;
  const unread = mention.sentence.labels.decisions.filter((each) => each.inBulk && contains(mention.outer, each));
  return sum(unread.map(({ verdict }) => UNREAD_RISKS[verdict]));
}

function poolOf({ sentence }: Mention): PoolName {
  return isTraining(sentence) ? "train" : "heldOut";
}
