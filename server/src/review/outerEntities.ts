import { overlaps, sameSpan, widthOf, type Entity } from "../corpus/span";
import type { Decision } from "../decisions/lines";
import type { Corpus, CorpusChange, CorpusSentence } from "../project/corpus";
import { keyOf, outerText, type OuterText } from "../ranking/outerText";

/** One occurrence of an outer entity. */
export interface Mention {
  readonly sentence: CorpusSentence;
  readonly outer: Entity;
}

/** The unit of a review: all mentions with the same words and type. Only those of several words can hold anything. */
export interface OuterEntity extends OuterText {
  readonly key: string;
  mentions: Mention[];
  /** Goes up whenever a mention comes, goes or is decided. */
  revision: number;
}

/** The distinct outer entities of a corpus, kept up to date at the cost of what changes. */
export class OuterEntities {
  readonly byKey = new Map<string, OuterEntity>();
  /** The sentences that people disagree about. */
  readonly disputed = new Set<CorpusSentence>();
  /** Those that have changed since their owner last cleared this. */
  readonly changed = new Set<OuterEntity>();

  /** @param paths Only these files are under review. */
  constructor(
    private readonly corpus: Corpus,
    private readonly paths?: ReadonlySet<string>,
  ) {
    this.follow({ removed: [], added: corpus.sentences, relabelled: [] });
    this.changed.clear();
    corpus.on("change", this.follow);
  }

  of({ sentence, outer }: Mention): OuterEntity | undefined {
    return this.byKey.get(keyOf(outerText(sentence.tokens, outer)));
  }

  dispose(): void {
    this.corpus.off("change", this.follow);
  }

  private readonly follow = ({ removed, added, relabelled }: CorpusChange): void => {
    const gone = new Set(removed);
    for (const sentence of removed) this.disputed.delete(sentence);
    for (const entity of new Set(removed.flatMap((sentence) => this.touch(sentence)))) {
      entity.mentions = entity.mentions.filter(({ sentence }) => !gone.has(sentence));
      if (entity.mentions.length === 0) this.byKey.delete(entity.key);
    }
    for (const sentence of added) this.touch(sentence, true);
    for (const sentence of relabelled) this.touch(sentence);
    for (const sentence of [...added, ...relabelled]) {
      if (sentence.labels.disputes.length > 0 && (this.paths?.has(sentence.path) ?? true)) this.disputed.add(sentence);
      else this.disputed.delete(sentence);
    }
  };

  private touch(sentence: CorpusSentence, isNew = false): OuterEntity[] {
    if (this.paths && !this.paths.has(sentence.path)) return [];
    return sentence.entities
      .filter((outer) => widthOf(outer) > 1)
      .map((outer) => {
        const text = outerText(sentence.tokens, outer);
        const key = keyOf(text);
        let entity = this.byKey.get(key);
        if (!entity) this.byKey.set(key, (entity = { ...text, key, mentions: [], revision: 0 }));
        if (isNew) entity.mentions.push({ sentence, outer });
        entity.revision++;
        this.changed.add(entity);
        return entity;
      });
  }
}

export function isComplete({ sentence, outer }: Mention): boolean {
  return sentence.labels.complete.some((span) => sameSpan(span, outer));
}

/** Neither complete nor waiting for a dispute to be settled. */
export function isOpen(mention: Mention): boolean {
  const { disputes } = mention.sentence.labels;
  return (
    !isComplete(mention) && !disputes.some(({ entities }) => entities.some((each) => overlaps(each, mention.outer)))
  );
}

/** The answers that said all that is inside this mention, whether or not they still stand. */
export function wholeAnswers({ sentence, outer }: Mention): Decision[] {
  return sentence.labels.history.filter((decision) => decision.verdict === "complete" && sameSpan(decision, outer));
}

/** Whether somebody has looked at this very mention and said all that is inside it. */
export function wasRead(mention: Mention): boolean {
  return isComplete(mention) && wholeAnswers(mention).some(({ inBulk }) => !inBulk);
}
