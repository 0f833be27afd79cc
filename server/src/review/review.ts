import { fingerprintOf } from "../corpus/fingerprint";
import { withoutSpaces } from "../corpus/spacing";
import { isStrictlyInside, type Entity } from "../corpus/span";
import { drawKey } from "../decisions/audit";
import { isDecision } from "../decisions/lines";
import type { Step } from "../editing/step";
import { counted } from "../formats/wording";
import type { Estimate, ReviewStatus } from "../protocol/questions";
import type { Focus } from "../protocol/reviewPanel";
import { keyOf, outerText } from "../ranking/outerText";
import { blindCardFor, blindKey, cardFor, patternQuestion } from "./asking";
import { openMentionsOf } from "./assessment";
import { BlindPools, standingIn, type PoolName } from "./blind";
import { disputesIn } from "./disputes";
import { DoubtQueue } from "./doubtQueue";
import { estimate } from "./estimate";
import type { Item } from "./items";
import { isComplete, isOpen, OuterEntities, type Mention, type OuterEntity } from "./outerEntities";
import type { Asked } from "./questions";
import { Queue, type QueueFilter } from "./queue";
import { sharedMention, Sharing } from "./sharing";
import { isTraining, type Suggester } from "./suggester";

export interface ReviewOptions {
  readonly author: string;
  /** The text paths of the files to ask about. By default, the whole corpus. */
  readonly paths?: ReadonlySet<string>;
  readonly threshold?: number;
  /** For the draws of blind cards. */
  readonly seed?: string;
}

const EVERYTHING: QueueFilter = { entity: () => true, item: () => true };

/** Chooses what to ask about a corpus, and says what step an answer means. It shows nothing and writes nothing. */
export class Review {
  readonly entities: OuterEntities;
  readonly doubts: DoubtQueue;
  /** The keys of the questions that were passed over. */
  skipped: ReadonlySet<string> = new Set();
  private readonly queue: Queue;
  private sharing: { key: string; value: Sharing } | undefined;
  private filter: { key: string; value: QueueFilter } | undefined;

  /** Wait for the suggester to be ready first. */
  constructor(
    readonly suggester: Suggester,
    readonly options: ReviewOptions,
  ) {
    this.entities = new OuterEntities(suggester.corpus, options.paths);
    this.doubts = new DoubtQueue(suggester.corpus, options.paths);
    this.queue = new Queue(this.entities, suggester, options.threshold);
  }

  /** The best first. Take as many as fit a page; an answer to one leaves the others valid. */
  *questions(focus: Focus = {}): Generator<Asked, void> {
    this.update();
    const given = new Set<string>();
    for (const question of this.candidates(focus, given)) {
      if (given.has(question.key) || (this.skipped.has(question.key) && !focus.search)) continue;
      given.add(question.key);
      yield question;
    }
  }

  /** A card, group or frame that was asked before, as it stands now. */
  recall(key: string, focus: Focus): Asked | undefined {
    this.update();
    const item = this.queue.find(key, this.filterFor(focus));
    return item && this.questionFor(item);
  }

  /** One step for a whole page. @throws UserError for an answer that does not fit its question. */
  stepFor(answered: readonly (readonly [Asked, unknown])[]): Step {
    const rulings = answered.flatMap(([question, answer]) => question.rulingsFor(answer));
    return { doing: `answering ${counted(answered.length, "question")}`, rulings };
  }

  /** @param exactly Weighs every entity anew, which takes a moment in a large corpus. */
  status(exactly = false): ReviewStatus {
    this.update();
    const entities = [...this.entities.byKey.values()];
    const isCovered = ({ sentence, outer }: Mention): boolean =>
      sentence.labels.decisions.some((each) => isStrictlyInside(each, outer));
    const incomplete = entities.filter(({ mentions }) => !mentions.every(isComplete));
    const heldOut = entities.flatMap(({ mentions }) => mentions.filter(({ sentence }) => !isTraining(sentence)));
    const pools = this.pools(exactly);
    const mended = this.queue.mendedBy(100, this.filter?.value ?? EVERYTHING);
    return {
      outer: entities.length,
      complete: entities.length - incomplete.length,
      covered: incomplete.filter(({ mentions }) => mentions.some((each) => isComplete(each) || isCovered(each))).length,
      estimate: estimate(pools.pools()),
      blindAnswers: pools.answers,
      gainPer100: Math.min(1, mended / (pools.standing + pools.expected || 1)),
      disputes: disputesIn(this.entities.disputed).length,
      heldOut: { mentions: heldOut.length, complete: heldOut.filter(isComplete).length },
    };
  }

  /** The same, and answers may come in while a large corpus is weighed for the first time. */
  async statusInTurns(): Promise<ReviewStatus> {
    this.update();
    await this.queue.weighRest();
    return this.status();
  }

  /** Of what a release holds: the labels, with or without the suggestions that still stand in the training split. */
  estimateOf(withSuggestions: boolean): Estimate | null {
    this.update();
    return estimate(this.pools(true).pools(withSuggestions ? ["train"] : []));
  }

  /** One open mention of each entity, commonest first: all that a model must read for the queue's sake. */
  get sentencesToPredict(): { tokens: readonly string[] }[] {
    const entities = [...this.entities.byKey.values()].sort((a, b) => b.mentions.length - a.mentions.length);
    return entities.flatMap((entity) => openMentionsOf(entity)[0]?.sentence ?? []);
  }

  /** The model has read more sentences. */
  rescore(): void {
    this.queue.rescore();
  }

  /** Whether this author must not yet see what lies inside an outer entity. */
  isHidden(tokens: readonly string[], outer: Entity): boolean {
    const entity = this.entities.byKey.get(keyOf(outerText(tokens, outer)));
    const isAnnotator = this.suggester.corpus.project.config.annotators.includes(this.options.author);
    return entity !== undefined && isAnnotator && this.shares().isAwaited(entity);
  }

  dispose(): void {
    this.entities.dispose();
    this.doubts.dispose();
  }

  private update(): void {
    this.suggester.refresh();
    this.queue.update();
  }

  private *candidates(focus: Focus, given: ReadonlySet<string>): Generator<Asked, void> {
    const { mode = "queue", search } = focus;
    if (search?.trim()) return yield* this.found(focus);
    if (mode === "doubts") return yield* this.doubts.questions(focus, this.shares());
    if (mode === "measure" || mode === "heldOut")
      return yield* this.blindCards([mode === "measure" ? "train" : mode], given);

    const shared = this.shares()
      .awaitedAmong(this.entities.byKey.values())
      .filter((each) => !this.skipped.has(blindKey(sharedMention(each))));
    if (mode === "blind") {
      // Shared cards measure agreement and drawn ones the corpus, so they take turns.
      if (shared.length > 0 && this.isSharedCardDue(mode)) yield this.sharedCard(shared.shift()!);
      yield* this.blindCards(["train", "heldOut"], given);
      for (const entity of shared) yield this.sharedCard(entity);
      return;
    }
    yield* disputesIn(this.entities.disputed).filter(
      ({ examples: [first] }) => !this.isHidden(first!.sentence.tokens, first!.outer),
    );
    if (shared.length > 0 && this.isSharedCardDue(mode)) yield this.sharedCard(shared.shift()!);
    // One doubt a page, and the others when all else is done.
    const doubts = (): Iterable<Asked> => (mode === "queue" ? this.doubts.questions(focus, this.shares()) : []);
    for (const doubt of doubts()) {
      if (this.skipped.has(doubt.key)) continue;
      yield doubt;
      break;
    }
    for (const item of this.queue.items(this.filterFor(focus))) yield this.questionFor(item);
    yield* doubts();
    for (const entity of shared) yield this.sharedCard(entity);
    if (mode === "queue") yield* this.blindCards(["heldOut"], given);
  }

  private questionFor(item: Item): Asked {
    const openIn = (entity: OuterEntity): readonly Mention[] => this.queue.current(entity).open;
    if ("pattern" in item) return patternQuestion(item.pattern, item.shown, item.unseen, openIn);
    return cardFor(item.entity, openIn(item.entity) as [Mention], this.suggester, this.options.threshold);
  }

  private *found({ search = "", outerType }: Focus): Generator<Asked, void> {
    const squeezed = (text: string): string => withoutSpaces(text).toLowerCase();
    const matching = [...this.entities.byKey.values()]
      .filter(({ words, type }) => (outerType ?? type) === type && squeezed(words.join("")).includes(squeezed(search)))
      .sort((a, b) => a.words.length - b.words.length || b.mentions.length - a.mentions.length);
    for (const entity of matching) {
      const [first, ...others] = entity.mentions.filter(
        (each) => isTraining(each.sentence) && (isOpen(each) || isComplete(each)),
      );
      if (this.shares().isAwaited(entity)) yield this.sharedCard(entity);
      else if (first) yield cardFor(entity, [first, ...others], this.suggester, this.options.threshold);
      else yield* entity.mentions.filter((each) => !isTraining(each.sentence)).map((each) => this.undrawnCard(each));
    }
  }

  private *blindCards(names: readonly PoolName[], given: ReadonlySet<string>): Generator<Asked, void> {
    const pools = this.pools();
    const sharing = this.shares();
    const unanswered = new Set(this.suggester.corpus.project.decisions.unanswered);
    for (const mention of unanswered.size > 0 ? names.flatMap((name) => pools.unread[name]) : []) {
      if (unanswered.delete(drawKey(mention.sentence, mention.outer)))
        yield blindCardFor([mention], {}, this.options.author);
    }
    const taken = new Set<OuterEntity>();
    const hasTeam = this.suggester.corpus.project.config.annotators.length > 1;
    const isAllowed = (mention: Mention): boolean => {
      if (this.skipped.size + given.size > 0 && [this.skipped, given].some((keys) => keys.has(blindKey(mention))))
        return false;
      if (!hasTeam && taken.size === 0) return true;
      const entity = this.entities.of(mention)!;
      return isTraining(mention.sentence) ? !taken.has(entity) && !sharing.isAwaited(entity) : sharing.isOwn(entity);
    };
    for (let count = 0; ; count++) {
      // The same state gives the same cards, so a reload draws no new ones.
      const hash = fingerprintOf({
        tokens: [this.options.seed ?? "", this.options.author, `${pools.answers} ${count}`],
      });
      const [ofPool, ofMention] = [hash.slice(0, 8), hash.slice(8)].map((half) => parseInt(half, 16) / 2 ** 32) as [
        number,
        number,
      ];
      const [first, second = 0] = names.map((name) => pools.unread[name].length);
      const inTurn = ofPool * (first! + second) < first! ? names : names.toReversed();
      const drawn = inTurn.reduce<ReturnType<BlindPools["draw"]>>(
        (found, name) => found ?? pools.draw(name, ofMention, isAllowed),
        undefined,
      );
      if (!drawn) return;
      const { mention, draw } = drawn;
      const entity = this.entities.of(mention)!;
      taken.add(entity);
      // In dev and test a card is about one mention alone.
      const isSame = ({ sentence, outer }: Mention): boolean =>
        sentence === mention.sentence && outer === mention.outer;
      const alike =
        isTraining(mention.sentence) && isOpen(mention) && sharing.isOwn(entity) ? this.queue.current(entity).open : [];
      yield blindCardFor([mention, ...alike.filter((other) => !isSame(other))], draw, this.options.author);
    }
  }

  private sharedCard(entity: OuterEntity): Asked {
    return this.undrawnCard(sharedMention(entity));
  }

  private undrawnCard(mention: Mention): Asked {
    return blindCardFor(
      [mention],
      { stood: standingIn(mention, this.suggester, this.options.threshold) },
      this.options.author,
    );
  }

  private isSharedCardDue(mode: Focus["mode"]): boolean {
    const own = this.suggester.corpus.project.decisions.kept
      .filter(isDecision)
      .filter(({ author }) => author === this.options.author);
    const shared = own.filter(({ blind }) => blind && blind.chance === undefined).length;
    if (mode === "blind") return 2 * shared <= own.filter(({ blind }) => blind).length;
    return this.shares().isDue(shared, new Set(own.map(({ step }) => step)).size);
  }

  private pools(exactly = false): BlindPools {
    return new BlindPools(this.queue.all(exactly), this.suggester, this.options.threshold);
  }

  private shares(): Sharing {
    const { annotators, overlap } = this.suggester.corpus.project.config;
    const key = JSON.stringify([annotators, overlap]);
    if (this.sharing?.key !== key)
      this.sharing = { key, value: new Sharing({ annotators, overlap }, this.options.author) };
    return this.sharing.value;
  }

  /** The same object for the same focus, so that the queue keeps its order. */
  private filterFor({ mode, outerType }: Focus): QueueFilter {
    const sharing = this.shares();
    const key = JSON.stringify([mode === "cards", outerType, this.sharing!.key]);
    if (this.filter?.key === key) return this.filter.value;
    const value: QueueFilter = {
      entity: (entity) => (outerType ?? entity.type) === entity.type && sharing.isOwn(entity),
      item: (item) => !this.skipped.has(item.key) && (mode !== "cards" || "entity" in item),
    };
    this.filter = { key, value };
    return value;
  }
}
