import type { AgreementScores } from "../scoring/agreement";

export interface Pair extends AgreementScores {
  readonly authors: readonly [string, string];
  /** The mentions of which both have said all that is inside. */
  readonly cards: number;
  /** How many of those both answered blind. */
  readonly blind: number;
  /** Single spans elsewhere that both have accepted or rejected. */
  readonly spans: number;
}

export interface Agreement {
  readonly pairs: readonly Pair[];
  /** Those that are still open. */
  readonly disputes: number;
}
