import { UserError } from "../base/errors";
import type { Config } from "../config/config";
import { fingerprintOf } from "../corpus/fingerprint";
import { wholeAnswers, type Mention, type OuterEntity } from "./outerEntities";

type Worded = Pick<OuterEntity, "words">;

/** Shares the outer entities out by a hash of their words, so that every clone comes to the same answer with no server. */
export class Sharing {
  private readonly annotators: readonly string[];
  private readonly overlap: number;
  private readonly draws = new WeakMap<Worded, readonly [owner: number, chance: number]>();

  /** @throws UserError for an author who is not among several annotators. */
  constructor(
    { annotators, overlap }: Pick<Config, "annotators" | "overlap">,
    private readonly author: string,
  ) {
    this.annotators = [...new Set(annotators)].sort();
    this.overlap = this.annotators.length > 1 ? overlap : 0;
    if (this.annotators.length < 2 || annotators.includes(author)) return;
    throw new UserError(
      `"${author}" is not among the annotators in nestling.json (${annotators.join(", ")}).`,
      "Add the name there, or give yours with --author or the setting nestling.author.",
    );
  }

  /** Whether its cards, groups and frames are this author's to answer. */
  isOwn(entity: OuterEntity): boolean {
    return this.annotators.length < 2 || (this.nameAt(entity, 0) === this.author && !this.isAwaited(entity));
  }

  /** Whether doubts about these words are this author's to answer. */
  hasWords(words: readonly string[]): boolean {
    return this.annotators.length < 2 || this.nameAt({ words }, 0) === this.author;
  }

  /** Whether this author has yet to answer its shared blind card, and so must see nothing of what lies inside it. */
  isAwaited(entity: OuterEntity): boolean {
    if (this.overlap === 0 || this.drawOf(entity)[1] >= this.overlap) return false;
    const isOneOfTwo = [0, 1].some((offset) => this.nameAt(entity, offset) === this.author);
    return (
      isOneOfTwo && !wholeAnswers(sharedMention(entity)).some(({ author, blind }) => blind && author === this.author)
    );
  }

  /** In the same order for everybody, so that the first answers of two people are to the same cards. */
  awaitedAmong(entities: Iterable<OuterEntity>): OuterEntity[] {
    if (this.overlap === 0) return [];
    return [...entities]
      .filter((entity) => this.isAwaited(entity))
      .sort((a, b) => this.drawOf(a)[1] - this.drawOf(b)[1]);
  }

  /** Whether the next question should be a shared one, for an author who has answered so many of each. */
  isDue(shared: number, all: number): boolean {
    return shared < this.overlap * (all + 1);
  }

  private nameAt(entity: Worded, offset: number): string {
    return this.annotators[(this.drawOf(entity)[0] + offset) % this.annotators.length]!;
  }

  private drawOf(entity: Worded): readonly [number, number] {
    let draw = this.draws.get(entity);
    if (!draw) {
      const hash = fingerprintOf({ tokens: entity.words });
      this.draws.set(entity, (draw = [parseInt(hash.slice(0, 8), 16), parseInt(hash.slice(8), 16) / 2 ** 32]));
    }
    return draw;
  }
}

/** The one mention that both annotators read. */
export function sharedMention({ mentions }: OuterEntity): Mention {
  const keyOf = ({ sentence, outer }: Mention): string =>
    [fingerprintOf(sentence), sentence.path, sentence.at.documentIndex, sentence.at.sentenceIndex, outer.start].join();
  return mentions.reduce((first, mention) => (keyOf(mention) < keyOf(first) ? mention : first));
}
