import { z } from "zod";
import { fingerprintOf } from "../corpus/fingerprint";
import { hasEntity, crosses, entityKey, overlaps, sameEntity, type Span } from "../corpus/span";
import { crossValidate, type Work } from "../doubts/crossValidation";
import { doubtsIn, extentOf, type Doubt } from "../doubts/doubts";
import { Concordance } from "../doubts/evidence";
import { opinionFrom, type Opinion, type SentenceInDocument } from "../doubts/opinion";
import type { Ruling } from "../editing/step";
import type { Corpus, CorpusChange, CorpusSentence } from "../project/corpus";
import { parseAnswer, targetOf, type Asked } from "./questions";
import { isTraining, type ModelSource } from "./suggester";

/** In tokens. The cost grows with the square of a sentence, and a column file without blank lines is a single one. */
export const LONGEST_DOUBTED = 2000;

export interface PlacedDoubt extends Doubt {
  readonly sentence: CorpusSentence;
}

export interface DoubtOptions extends Work {
  /** Which sentences to doubt. Those of the training split are learnt from in any case, and no others. */
  readonly isWanted: (sentence: CorpusSentence) => boolean;
  /** It has read the wanted sentences that it was not trained on, and judges those alone. */
  readonly model?: Pick<ModelSource, "predictionsFor">;
}

/** The doubts about a corpus's outermost labels. They follow answers and edits, while the opinions stay as they were. */
export class Doubts {
  private readonly open = new Map<CorpusSentence, PlacedDoubt[]>();
  private concordance: Concordance | undefined;

  static async about(corpus: Corpus, { isWanted, model, ...work }: DoubtOptions): Promise<Doubts> {
    const known = corpus.sentences.filter(
      (each) => each.tokens.length <= LONGEST_DOUBTED && (isTraining(each) || isWanted(each)),
    );
    const predicted = known.map((each) => (isWanted(each) ? model?.predictionsFor(each) : undefined));
    const inDocuments = known.map(inDocument);
    const needsTagger = known.some((each, index) => isWanted(each) && !predicted[index]);
    const tagged = needsTagger ? await crossValidate(inDocuments, work) : [];
    const opinions = new Map<string, Opinion>();
    known.forEach((sentence, index) => {
      if (!isWanted(sentence)) return;
      const { entities, outside } = predicted[index] ? opinionFrom(predicted[index], sentence.tokens) : tagged[index]!;
      opinions.set(keyOf(sentence), { entities, outside });
    });
    return new Doubts(corpus, opinions, inDocuments);
  }

  private constructor(
    private readonly corpus: Corpus,
    private readonly opinions: ReadonlyMap<string, Opinion>,
    private readonly known: readonly SentenceInDocument[],
  ) {
    this.follow({ removed: [], added: corpus.sentences, relabelled: [] });
    corpus.on("change", this.follow);
  }

  /** Likeliest first, without those that somebody has answered. */
  get all(): PlacedDoubt[] {
    return [...this.open.values()].flat().sort((a, b) => b.score - a.score);
  }

  evidenceFor(doubt: PlacedDoubt): string[] {
    return (this.concordance ??= new Concordance(this.known)).evidenceFor(doubt, inDocument(doubt.sentence));
  }

  /** Its first side is the label as it stands, and its second the correction. */
  questionFor(doubt: PlacedDoubt): Asked {
    const { sentence, label, instead } = doubt;
    const replaced = sentence.entities.filter((each) => (instead ? overlaps(each, instead) : sameEntity(each, label!)));
    const { start, end } = extentOf(doubt);
    const outer = {
      start: Math.min(start, ...replaced.map((each) => each.start)),
      end: Math.max(end, ...replaced.map((each) => each.end)),
      type: "",
    };
    return {
      key: ["doubt", keyOf(sentence), sentence.at.sentenceIndex, entityKey((label ?? instead)!)].join("\t"),
      kind: "doubt",
      mentions: 1,
      examples: [{ sentence, outer, proposed: [] }],
      sides: [replaced, instead ? [instead] : []].map((inner) => ({ authors: [], inner })),
      evidence: this.evidenceFor(doubt),
      rulingsFor(answer): Ruling[] {
        const { side } = parseAnswer(
          z.object({ side: z.literal([0, 1]) }),
          answer,
          '"side": 0 if it is right as it stands, or 1 to correct it',
        );
        if (side === 0 && !label) return [{ ...targetOf(doubt, instead!), verdict: "reject" }];
        if (side === 0)
          return replaced.map((each) => ({ ...targetOf(doubt, each), verdict: "accept", confirms: true }));
        const removals = replaced.map((each): Ruling => ({ ...targetOf(doubt, each), verdict: "reject" }));
        return instead ? [...removals, { ...targetOf(doubt, instead), verdict: "accept" }] : removals;
      },
    };
  }

  dispose(): void {
    this.corpus.off("change", this.follow);
  }

  private readonly follow = ({ removed, added, relabelled }: CorpusChange): void => {
    for (const sentence of [...removed, ...relabelled]) this.open.delete(sentence);
    for (const sentence of [...added, ...relabelled]) {
      const opinion = this.opinions.get(keyOf(sentence));
      const doubts = opinion ? doubtsIn(sentence.entities, opinion).filter((doubt) => isOpen(doubt, sentence)) : [];
      if (doubts.length > 0)
        this.open.set(
          sentence,
          doubts.map((doubt) => ({ ...doubt, sentence })),
        );
    }
  };
}

/** Nobody has decided it by reading, and its correction leaves the inner labels whole. */
function isOpen(doubt: Doubt, { entities: outermost, labels }: CorpusSentence): boolean {
  const { label, instead } = doubt;
  const isHere = (span: Span): boolean => overlaps(span, extentOf(doubt));
  const isAnswered = label
    ? labels.decisions.some((each) => each.verdict === "accept" && !each.inBulk && sameEntity(each, label))
    : labels.rejected.some(isHere);
  const isRuledOut =
    instead !== null &&
    (hasEntity(labels.rejected, instead) ||
      labels.entities.some((each) => !hasEntity(outermost, each) && crosses(each, instead)));
  return !isAnswered && !isRuledOut && !labels.disputes.some(({ entities }) => entities.some(isHere));
}

function inDocument({ path, at, tokens, entities }: CorpusSentence): SentenceInDocument {
  return { document: `${path} ${at.documentIndex}`, tokens, entities };
}

function keyOf(sentence: CorpusSentence): string {
  return `${sentence.path} ${sentence.at.documentIndex} ${fingerprintOf(sentence)}`;
}
