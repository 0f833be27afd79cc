import { groupBy } from "../base/collections";
import type { LabelledSentence } from "../corpus/document";
import { distinctEntities, sameEntity, sameSpan, type Entity } from "../corpus/span";
import type { Decision, DecisionDraft } from "./decisionLines";
import { contentOf, SentenceKeys, type LabelledDocument, type SentencePosition } from "./sentenceKeys";

export interface SentenceDecisions {
  /** Accepted entities that the corpus does not hold, because its format cannot. They count as labels. */
  readonly accepted: readonly Entity[];
  /** Rejected suggestions. No label, in the corpus or in `accepted`, has the span of one. */
  readonly rejected: readonly Entity[];
  /** Sets of opposed decisions on one span. None of them counts until somebody decides the span again. */
  readonly disagreements: readonly (readonly Decision[])[];
  /** The decisions behind all of the above, and the accepts that the corpus holds. */
  readonly decisions: readonly Decision[];
}

export const UNDECIDED: SentenceDecisions = { accepted: [], rejected: [], disagreements: [], decisions: [] };

const keysOf = new WeakMap<readonly LabelledDocument[], SentenceKeys>();

/** The standing decisions about one file, placed in one version of its content. */
export class FileDecisions {
  private readonly byContent: Map<string, Decision[]>;
  private keys: SentenceKeys | undefined;

  constructor(
    private readonly file: string,
    private readonly documents: readonly LabelledDocument[],
    decisions: readonly Decision[],
  ) {
    this.byContent = groupBy(decisions, ({ sentence }) => sentence.content);
  }

  at(at: SentencePosition): SentenceDecisions {
    const sentence = this.sentenceAt(at);
    const decisions = this.about(sentence);
    return decisions.length > 0 ? settle(decisions, sentence.entities) : UNDECIDED;
  }

  /** The sentences that some decision is about, in reading order. */
  get positions(): SentencePosition[] {
    const all = [...this.byContent.values()].flat().flatMap((decision) => this.positionOf(decision) ?? []);
    return [...new Set(all)].sort((a, b) => a.documentIndex - b.documentIndex || a.sentenceIndex - b.sentenceIndex);
  }

  /** Whether the file has no labels, apart from those that were accepted. */
  get isUnlabelled(): boolean {
    const wasAccepted = (sentence: LabelledSentence) => (label: Entity) =>
      this.namedBy(sentence).some((decision) => sameEntity(decision, label));
    return this.documents.every(({ sentences }) => sentences.every((each) => each.entities.every(wasAccepted(each))));
  }

  /** Undefined when the decision's sentence has changed or gone. */
  positionOf({ sentence, start, end }: Decision): SentencePosition | undefined {
    const at = this.sentenceKeys().find(sentence);
    return at && start < end && end <= this.sentenceAt(at).tokens.length ? at : undefined;
  }

  /** A decision for `DecisionLog.record`. Pass `inCorpus` with an accept that is also written as a label. */
  draft(
    at: SentencePosition,
    verdict: Decision["verdict"],
    entity: Entity,
    { inCorpus = false, added = false } = {},
  ): DecisionDraft {
    const { start, end, type } = entity;
    const sentence = this.sentenceAt(at);
    const earlier = this.about(sentence).filter((decision) => sameSpan(decision, entity));
    return {
      verdict,
      text: sentence.tokens.slice(start, end).join(" "),
      type,
      start,
      end,
      file: this.file,
      sentence: this.sentenceKeys().keyAt(at),
      ...(inCorpus && { inCorpus }),
      ...(added && { added }),
      ...(earlier.length > 0 && { overrules: earlier.map(({ id }) => id) }),
    };
  }

  /** Placing a decision takes a pass over the file, which a keystroke in an undecided sentence is spared. */
  private about(sentence: LabelledSentence): Decision[] {
    return this.namedBy(sentence).filter((decision) => {
      const at = this.positionOf(decision);
      return at && this.sentenceAt(at) === sentence;
    });
  }

  /** The decisions about this sentence or an identical one. */
  private namedBy(sentence: LabelledSentence): readonly Decision[] {
    return this.byContent.size > 0 ? (this.byContent.get(contentOf(sentence)) ?? []) : [];
  }

  private sentenceAt({ documentIndex, sentenceIndex }: SentencePosition): LabelledSentence {
    return this.documents[documentIndex]!.sentences[sentenceIndex]!;
  }

  private sentenceKeys(): SentenceKeys {
    if (this.keys) return this.keys;
    this.keys = keysOf.get(this.documents) ?? new SentenceKeys(this.documents);
    keysOf.set(this.documents, this.keys);
    this.keys.lookUp(this.byContent.keys());
    return this.keys;
  }
}

/** Where the corpus and a decision disagree, the corpus is right. */
function settle(logged: readonly Decision[], labels: readonly Entity[]): SentenceDecisions {
  const isLabel = (entity: Entity): boolean => labels.some((label) => sameEntity(label, entity));
  const decisions = logged.filter((decision) => !decision.inCorpus || isLabel(decision));
  const accepted: Entity[] = [];
  const rejected: Entity[] = [];
  const disagreements: Decision[][] = [];
  for (const decision of decisions) {
    const onSpan = decisions.filter((other) => sameSpan(other, decision));
    if (onSpan[0] !== decision) continue;
    const accepts = onSpan.filter(({ verdict }) => verdict === "accept");
    const { start, end, type } = accepts[0] ?? decision;
    const opposed = (other: Decision): boolean => (other.verdict === "accept") !== (other.type === type);
    if (accepts.length > 0 && onSpan.some(opposed)) disagreements.push(onSpan);
    else if (labels.some((label) => sameSpan(label, decision))) continue;
    else (accepts.length > 0 ? accepted : rejected).push({ start, end, type });
  }
  return { accepted: distinctEntities(accepted), rejected: distinctEntities(rejected), disagreements, decisions };
}
