import { flatten } from "../../server/src/corpus/document";
import { nested } from "../../server/src/corpus/nesting";
import { sameEntity, type Entity } from "../../server/src/corpus/span";
import type { DecisionLog } from "../../server/src/review/decisions";
import type { FileDecisions } from "../../server/src/review/fileDecisions";
import { groupMentions, QUEUE_THRESHOLD } from "../../server/src/review/groups";
import type { Learner } from "../../server/src/review/learning";
import type { Lexicon } from "../../server/src/review/lexicon";
import { ReviewQueue, type Mention, type QueueSentence } from "../../server/src/review/queue";
import type { SentencePosition } from "../../server/src/review/sentenceKeys";
import { scoreOf, type Score } from "../../server/src/scoring/counts";
import type { GoldSentence } from "../goldCorpus";

export interface Setting {
  readonly documents: readonly (readonly GoldSentence[])[];
  readonly lexicon: Lexicon;
  readonly log: DecisionLog;
  /** The file that the decisions are said to be about. */
  readonly textPath: string;
  /** `queue`: a group at a time, best first. `file`: one suggestion at a time, from the top of the corpus. */
  readonly order: "queue" | "file";
  /** The reviewer opts mentions out until this share of the rest is right, before accepting a group. */
  readonly care: number;
}

export interface Progress {
  /** One for each group and one for each mention opted out of it. */
  readonly decisions: number;
  readonly optOuts: number;
  /** What has been accepted, against the hidden inner entities. */
  readonly accepted: Score;
  readonly learner: Learner;
  readonly isLast: boolean;
}

interface Source extends QueueSentence {
  readonly at: SentencePosition;
  readonly hidden: readonly Entity[];
}

/** Reviews through the product's queue and decisions file, answering from the hidden labels. Yields after each group. */
export function* simulateReview(setting: Setting, budget: number): Generator<Progress> {
  const { log, textPath, order, care } = setting;
  const documents = setting.documents.map((sentences) => ({ sentences: sentences.map(flatten) }));
  const sentences = setting.documents.flatMap((sentences, documentIndex) =>
    sentences.map(({ entities, candidates }, sentenceIndex) => ({
      at: { documentIndex, sentenceIndex },
      sentence: documents[documentIndex]!.sentences[sentenceIndex]!,
      candidates,
      hidden: nested(entities),
    })),
  );
  const queue = new ReviewQueue<Source>(setting.lexicon);
  const counts = { correct: 0, predicted: 0, gold: sentences.reduce((sum, { hidden }) => sum + hidden.length, 0) };
  let [decisions, optOuts] = [0, 0];

  for (;;) {
    const decided: FileDecisions = log.forFile({ textPath, documents });
    queue.update(
      sentences.map(({ at, sentence, candidates, hidden }) => ({
        at,
        sentence,
        candidates,
        hidden,
        decided: decided.at(at),
      })),
    );
    const mentions = nextIn(queue, order);
    const isLast = decisions >= budget || mentions.length === 0;
    yield { decisions, optOuts, accepted: scoreOf(counts), learner: queue.learner, isLast };
    if (isLast) return;

    const { accepts, exceptions } = judge(mentions, care, budget - decisions - 1);
    decisions += 1 + exceptions.size;
    optOuts += exceptions.size;
    const drafts = mentions.map((mention) => {
      const accepted = accepts !== exceptions.has(mention);
      counts.predicted += Number(accepted);
      counts.correct += Number(accepted && isRight(mention));
      return decided.draft(mention.source.at, accepted ? "accept" : "reject", mention.suggestion);
    });
    log.record(drafts);
  }
}

function nextIn(queue: ReviewQueue<Source>, order: Setting["order"]): Mention<Source>[] {
  if (order === "queue") return groupMentions(queue.mentions({ threshold: QUEUE_THRESHOLD }))[0]?.mentions ?? [];
  const [first] = queue.mentions({});
  return first ? [first] : [];
}

/** The majority's verdict, and the mentions that get the other one. */
function judge(
  mentions: readonly Mention<Source>[],
  care: number,
  mostOptOuts: number,
): { accepts: boolean; exceptions: Set<Mention<Source>> } {
  const accepts = 2 * mentions.filter(isRight).length > mentions.length;
  const minority = mentions.filter((mention) => isRight(mention) !== accepts);
  const majority = mentions.length - minority.length;
  const tolerated = Math.floor((majority * (1 - care)) / care + 1e-9);
  const optOuts = accepts ? Math.min(Math.max(minority.length - tolerated, 0), mostOptOuts) : 0;
  return { accepts, exceptions: new Set(minority.slice(0, optOuts)) };
}

function isRight({ source, suggestion }: Mention<Source>): boolean {
  return source.hidden.some((entity) => sameEntity(entity, suggestion));
}
