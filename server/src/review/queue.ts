import type { LabelledSentence } from "../corpus/document";
import { entityKey, sameEntity, type Candidate, type Entity } from "../corpus/span";
import type { SentenceDecisions } from "./fileDecisions";
import { Learner, type Addition, type Example } from "./learning";
import type { Lexicon } from "./lexicon";
import { suggestMissed } from "./missed";
import { propose, type Proposal } from "./proposals";
import { select, withAccepted, type Selection, type Suggestion } from "./ranking";

/** A sentence under review. Callers extend it with where the sentence is. */
export interface QueueSentence {
  readonly sentence: LabelledSentence;
  readonly candidates?: readonly Candidate[];
  readonly decided: SentenceDecisions;
  /** Its file has not been annotated. */
  readonly unlabelled?: boolean;
}

export interface Mention<S extends QueueSentence> {
  readonly source: S;
  readonly suggestion: Suggestion;
}

interface Weighed {
  readonly entities: readonly Entity[];
  readonly candidates: readonly Candidate[] | undefined;
  readonly accepted: string;
  readonly labelled: LabelledSentence;
  readonly proposals: readonly Proposal[];
}

/** The suggestions of a whole corpus, re-ranked by its decisions. An update weighs only the sentences that changed. */
export class ReviewQueue<S extends QueueSentence> {
  readonly learner = new Learner();
  private sentences: readonly S[] = [];
  private weighed = new WeakMap<readonly string[], Weighed>();

  /** Make a new queue when the lexicon has changed. */
  constructor(private readonly lexicon: Lexicon) {}

  /** Takes the corpus as it now stands, and learns from its decisions. */
  update(sentences: readonly S[]): void {
    this.sentences = sentences;
    this.learn(sentences);
  }

  /** Only those with decisions matter. */
  learn(sentences: readonly QueueSentence[]): void {
    const decided = sentences.filter(({ decided }) => decided.decisions.length > 0);
    if (this.learner.setAdditions(decided.flatMap(additionsIn))) this.weighed = new WeakMap();
    this.learner.fit(decided.flatMap((each) => this.examplesIn(each)));
  }

  /** In the order of the sentences. */
  *mentions({ rules, threshold }: Pick<Selection, "rules" | "threshold">): Generator<Mention<S>> {
    for (const source of this.sentences) {
      const { proposals, labelled } = this.weigh(source);
      const selection = { rules, threshold, decided: source.decided, learner: this.learner };
      for (const suggestion of select(proposals, labelled, selection)) yield { source, suggestion };
      if (!source.candidates) continue;
      for (const suggestion of suggestMissed(source.sentence, source)) yield { source, suggestion };
    }
  }

  /** A disagreement teaches nothing. */
  private examplesIn(source: QueueSentence): Example[] {
    return this.weigh(source).proposals.flatMap((proposal) => {
      const decisions = source.decided.decisions.filter((decision) => sameEntity(decision, proposal));
      const verdicts = new Set(decisions.map(({ verdict }) => verdict));
      return verdicts.size === 1
        ? [{ proposal, tokens: source.sentence.tokens, accepted: verdicts.has("accept") }]
        : [];
    });
  }

  private weigh({ sentence, candidates, decided }: QueueSentence): Weighed {
    const { tokens, entities } = sentence;
    const accepted = decided.accepted.map(entityKey).join();
    let weighed = this.weighed.get(tokens);
    if (weighed?.entities !== entities || weighed.candidates !== candidates || weighed.accepted !== accepted) {
      const labelled = withAccepted(sentence, decided);
      const proposals = propose(labelled, { lexicon: this.lexicon, candidates, added: this.learner.added });
      this.weighed.set(tokens, (weighed = { entities, candidates, accepted, labelled, proposals }));
    }
    return weighed;
  }
}

function additionsIn({ sentence, decided }: QueueSentence): Addition[] {
  return decided.decisions
    .filter(({ added }) => added)
    .map(({ start, end, type }) => ({ tokens: sentence.tokens.slice(start, end), type }));
}
