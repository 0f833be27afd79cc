import { Lexicon } from "./lexicon";
import type { Phrases } from "./phrases";
import type { Proposal } from "./proposals";
import { stem } from "./stem";
import { sigmoid } from "./weights";

/** A proposal that somebody has decided. */
export interface Example {
  readonly proposal: Proposal;
  readonly tokens: readonly string[];
  readonly accepted: boolean;
}

/** An inner entity that the user added where nothing was proposed. */
export interface Addition {
  readonly tokens: readonly string[];
  readonly type: string;
}

/**
 * The kinds of trait that a proposal shares with others, each with the prior variance of its effect on the log-odds.
 * One decision says much about its own phrase and little about a whole type.
 */
const VARIANCES = {
  corpus: 0.3,
  type: 0.3,
  nesting: 0.7,
  position: 0.7,
  phrase: 1,
  group: 1,
  frame: 2,
  before: 0.5,
  after: 0.5,
  head: 0.5,
  source: 0.3,
};

type Kind = keyof typeof VARIANCES;

const KINDS = Object.keys(VARIANCES) as Kind[];
const SWEEPS = 8;
const LONGEST_STEP = 1;

/**
 * A logistic regression on top of the default ranking, whose log-odds are its offset. Every effect has a Gaussian
 * prior at zero, so with no decisions it changes nothing, and a few change little beyond what they were about.
 */
export class Learner {
  /** The texts of the additions, which are then proposed elsewhere too. */
  added: Phrases | undefined;
  private additions = "[]";
  private effects = new Float64Array();
  private readonly traitIds = new Map<string, number>();
  private readonly variances: number[] = [];
  private readonly traits = new WeakMap<Proposal, number[]>();

  /** Forgets all earlier examples, so the result depends on the decisions that stand and not on their history. */
  fit(examples: readonly Example[]): void {
    const traits = examples.map(({ proposal, tokens }) => this.traitsOf(proposal, tokens));
    const members = new Map<number, number[]>();
    for (const kind of KINDS.keys()) {
      for (const [index, ids] of traits.entries()) {
        if (!members.has(ids[kind]!)) members.set(ids[kind]!, []);
        members.get(ids[kind]!)!.push(index);
      }
    }
    // The mentions of a group are decided at one glance, so n of them are worth less than n decisions.
    const weights = traits.map((ids) => members.get(ids[KINDS.indexOf("group")]!)!.length ** -0.5);
    const logOdds = examples.map(({ proposal }) => proposal.logOdds);

    const targets = examples.map(({ accepted }) => Number(accepted));

    this.effects = new Float64Array(this.variances.length);
    for (let sweep = 0; sweep < SWEEPS; sweep++) {
      for (const [trait, indexes] of members) {
        // One Newton step on this effect alone.
        let curvature = 1 / this.variances[trait]!;
        let slope = -this.effects[trait]! * curvature;
        for (const index of indexes) {
          const probability = sigmoid(logOdds[index]!);
          slope += weights[index]! * (targets[index]! - probability);
          curvature += weights[index]! * probability * (1 - probability);
        }
        const step = Math.min(Math.max(slope / curvature, -LONGEST_STEP), LONGEST_STEP);
        this.effects[trait]! += step;
        for (const index of indexes) logOdds[index]! += step;
      }
    }
  }

  /** Says whether `added` has changed, in which case earlier proposals are out of date. */
  setAdditions(additions: readonly Addition[]): boolean {
    const key = JSON.stringify(additions);
    if (key === this.additions) return false;
    this.additions = key;
    const sentences = additions.map(({ tokens, type }) => ({
      tokens,
      entities: [{ start: 0, end: tokens.length, type }],
    }));
    this.added = Lexicon.from(sentences).stemmed;
    return true;
  }

  /** What to add to the proposal's default log-odds. */
  adjustment(proposal: Proposal, tokens: readonly string[]): number {
    if (this.effects.length === 0) return 0;
    let adjustment = 0;
    for (const trait of this.traitsOf(proposal, tokens)) adjustment += this.effects[trait] ?? 0;
    return adjustment;
  }

  private traitsOf(proposal: Proposal, tokens: readonly string[]): number[] {
    let ids = this.traits.get(proposal);
    if (ids) return ids;
    const traits = describe(proposal, tokens);
    ids = KINDS.map((kind) => {
      const name = `${kind}\t${traits[kind]}`;
      if (!this.traitIds.has(name)) this.traitIds.set(name, this.variances.push(VARIANCES[kind]) - 1);
      return this.traitIds.get(name)!;
    });
    this.traits.set(proposal, ids);
    return ids;
  }
}

function describe({ start, end, type, outer, evidence }: Proposal, tokens: readonly string[]): Record<Kind, string> {
  const stems = (from: number, to: number): string => tokens.slice(from, to).map(stem).join(" ");
  const nesting = `${type} in ${outer.type}`;
  const source = [evidence.phrase ? "phrase" : evidence.stemmed && "stem", (evidence.probability ?? 0) > 0.5];
  // Accepting places inside organisations says nothing of surnames inside names.
  const kinship = type === outer.type ? "same type" : "other type";
  return {
    corpus: kinship,
    type: `${type} ${kinship}`,
    nesting,
    position: `${nesting} ${start === outer.start} ${end === outer.end}`,
    phrase: `${type} ${stems(start, end)}`,
    group: `${nesting} ${tokens.slice(start, end).join(" ")}`,
    frame: `${nesting} ${stems(outer.start, start)} _ ${stems(end, outer.end)}`,
    before: `${type} ${stems(Math.max(start - 1, outer.start), start)}`,
    after: `${type} ${stems(end, Math.min(end + 1, outer.end))}`,
    head: `${type} ${stems(end - 1, end)}`,
    source: `${source.join(" ")} ${kinship}`,
  };
}
