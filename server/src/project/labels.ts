import { sameItems } from "../base/collections";
import type { Document, Sentence, SentenceAddress } from "../corpus/document";
import { distinctEntities, isStrictlyInside, sameEntity, sameSpan, type Entity } from "../corpus/span";
import type { Decision } from "../decisions/lines";
import type { Placement } from "../decisions/placement";
import { settle, undecided, type SentenceLabels } from "../decisions/settle";
import type { AnnotatedFile } from "../formats/annotatedFile";

/** A file's labels: what it holds, with the decisions applied. Nothing else joins the two. */
export class FileLabels {
  constructor(
    readonly file: AnnotatedFile,
    readonly placement: Placement,
  ) {}

  /** The same object for as long as the sentence and its decisions stay as they are. */
  at(at: SentenceAddress): SentenceLabels {
    const sentence = this.file.documents[at.documentIndex]!.sentences[at.sentenceIndex]!;
    const decisions = this.placement.about(at);
    return decisions.length > 0 ? settled(sentence, decisions) : asWritten(sentence);
  }

  /** The sentences that some decision is about. */
  get decidedSentences(): { at: SentenceAddress; labels: SentenceLabels }[] {
    return this.placement.sentences.map(({ at }) => ({ at, labels: this.at(at) }));
  }

  /** The sentences whose labels may differ from those of an earlier version. Undefined if any words do. */
  changesSince(earlier: FileLabels): SentenceAddress[] | undefined {
    if (earlier.placement.keys !== this.placement.keys) return undefined;
    const changed = this.placement.differencesFrom(earlier.placement);
    this.file.documents.forEach(({ sentences }, documentIndex) => {
      const before = earlier.file.documents[documentIndex]!.sentences;
      if (before === sentences) return;
      for (let sentenceIndex = 0; sentenceIndex < sentences.length; sentenceIndex++)
        if (sentences[sentenceIndex] !== before[sentenceIndex]) changed.push({ documentIndex, sentenceIndex });
    });
    return changed;
  }

  /** The file's documents, with the labels as their entities. */
  documents({ acceptScored = false } = {}): Document[] {
    return this.file.documents.map((document, documentIndex) => {
      const sentences = document.sentences.map((sentence, sentenceIndex) => {
        const labels = this.at({ documentIndex, sentenceIndex });
        const entities = acceptScored ? withScored(labels, sentence) : labels.entities;
        return entities === sentence.entities ? sentence : withEntities(sentence, entities);
      });
      return sameItems(sentences, document.sentences) ? document : { ...document, sentences };
    });
  }

  /** Whether somebody labelled the file before Nestling came to it. */
  get isAnnotated(): boolean {
    return this.file.documents.some(({ sentences }, documentIndex) =>
      sentences.some((_, sentenceIndex) => {
        const labels = this.at({ documentIndex, sentenceIndex });
        return labels.entities.some((label) => provenanceOf(label, labels) === "original");
      }),
    );
  }
}

/** Where a label comes from: the corpus as it was, an answer about this very mention, or one about others like it. */
export type Provenance = "original" | "read" | "bulk";

export function provenanceOf(label: Entity, { decisions }: SentenceLabels): Provenance {
  const isAccepted = (decision: Decision): boolean => decision.verdict === "accept" && sameEntity(decision, label);
  if (!decisions.some(isAccepted)) return "original";
  const affirming = decisions.filter((each) => isAccepted(each) || each.inner?.some((one) => sameEntity(one, label)));
  return affirming.some(({ inBulk }) => !inBulk) ? "read" : "bulk";
}

/** Whether somebody has read this very mention and said no to the entity. */
export function wasRejectedOnSight(entity: Entity, { decisions }: SentenceLabels): boolean {
  return decisions.some((each) => each.verdict === "reject" && !each.inBulk && sameEntity(each, entity));
}

/** An entity that a file gives with a score is a suggestion until somebody accepts it. */
export function isScored(entity: Entity): entity is Entity & { readonly score: number } {
  return "score" in entity && entity.score !== undefined;
}

/** What a decision has ruled out stays out, as it does among the suggestions. */
function withScored(labels: SentenceLabels, sentence: Sentence): readonly Entity[] {
  const isSettled = (entity: Entity): boolean =>
    labels.entities.some((label) => sameEntity(label, entity)) ||
    labels.rejected.some((span) => (span.typeOnly ? sameEntity : sameSpan)(span, entity)) ||
    labels.complete.some((outer) => isStrictlyInside(entity, outer));
  const scored = sentence.entities.filter((entity) => isScored(entity) && !isSettled(entity));
  return scored.length === 0 ? labels.entities : distinctEntities([...labels.entities, ...scored]);
}

/** A reader's sentence may work out its ranges on demand, which spreading would lose. */
export function withEntities(
  { tokens, tokenRanges, discontinuous, ...rest }: Sentence,
  entities: readonly Entity[],
): Sentence {
  return { ...rest, tokens, tokenRanges, discontinuous, entities };
}

const written = new WeakMap<Sentence, SentenceLabels>();
const lastSettled = new WeakMap<Decision, { on: SentenceLabels; from: readonly Decision[]; labels: SentenceLabels }>();

function asWritten(sentence: Sentence): SentenceLabels {
  let labels = written.get(sentence);
  if (!labels) {
    const { tokens, entities } = sentence;
    labels = entities.some(isScored)
      ? {
          ...undecided({ tokens, entities: entities.filter((one) => !isScored(one)) }),
          scored: entities.filter(isScored),
        }
      : undecided({ tokens, entities });
    written.set(sentence, labels);
  }
  return labels;
}

function settled(sentence: Sentence, decisions: readonly Decision[]): SentenceLabels {
  const on = asWritten(sentence);
  const last = lastSettled.get(decisions[0]!);
  if (last && sameItems(last.from, decisions) && sameSentence(last.on, on)) return last.labels;
  const labels = { ...settle(on, decisions), scored: on.scored };
  lastSettled.set(decisions[0]!, { on, from: decisions, labels });
  return labels;
}

export function sameSentence(a: SentenceLabels, b: SentenceLabels): boolean {
  const sameEntities = (x: readonly Entity[] = [], y: readonly Entity[] = []): boolean => sameItems(x, y, sameEntity);
  return (
    a === b ||
    (sameItems(a.tokens, b.tokens) && sameEntities(a.entities, b.entities) && sameEntities(a.scored, b.scored))
  );
}
