import { sameItems } from "../base/collections";
import type { LabelledSentence, Sentence } from "../corpus/document";
import { sameEntity, type Entity, type Span } from "../corpus/span";
import type { AnnotatedFile } from "../formats/annotatedFile";
import { sentenceAt } from "../formats/changes";
import { isColumnFile } from "../formats/conll/read";
import type { FileDecisions, SentenceDecisions } from "../review/fileDecisions";
import { suggestAll } from "../review/missed";
import type { Suggestion } from "../review/ranking";
import type { Predictions } from "./model/predictions";
import { placesIn, placesOf, type Mention, type Place } from "./places";
import type { Service } from "./service";

/** How far from the screen suggestions are looked for, which bounds the work of a keystroke and of the model. */
const NEARBY_SENTENCES = 1000;

interface Sources extends Pick<Service, "workspace" | "settings" | "review"> {
  readonly predictions: Pick<Predictions, "cached">;
}

interface Ranked {
  readonly suggestions: readonly Suggestion[];
  readonly decided: SentenceDecisions | undefined;
}

/** What is suggested in one reading of a file. Every feature asks here. Make a new one after any change. */
export class FileSuggestions {
  private readonly ranked: WeakMap<Sentence, Ranked>;
  private onScreen: readonly Place[] = [];
  private rank: ((place: Place) => Ranked) | undefined;
  private readonly lags: boolean;
  private readonly decisions: FileDecisions | undefined;

  /** With `earlier`, only the sentences edited since are ranked, or the visible ones too, and the lexicon may lag. */
  constructor(
    readonly file: AnnotatedFile,
    private readonly service: Sources,
    earlier?: FileSuggestions,
    private readonly renewsVisible = false,
  ) {
    this.ranked = earlier?.ranked ?? new WeakMap();
    if (earlier && earlier.file !== file && !isColumnFile(file)) this.inherit(earlier.file);
    this.lags = earlier !== undefined;
    this.decisions = service.workspace.projectOf(file.textPath).decisionsIfReadable?.forFile(file);
  }

  in(place: Place): Mention<Suggestion>[] {
    return this.rankedAt(place).suggestions.map((entity) => ({ ...place, entity }));
  }

  decided(place: Place): SentenceDecisions | undefined {
    return this.ranked.get(place.sentence)?.decided ?? this.decisions?.at(place.at);
  }

  /** The sentence's labels, and the accepted entities that only the decisions file holds. */
  entitiesIn(place: Place): Entity[] {
    return [...place.sentence.entities, ...(this.decided(place)?.accepted ?? [])];
  }

  /** Searches the visible sentences and then outwards from them, until it has `limit`. Both lists are in that order. */
  around(visible: Span, limit: number): { searched: Place[]; found: Mention<Suggestion>[] } {
    this.onScreen = placesIn(this.file, visible);
    const searched = [...this.onScreen];
    if (this.renewsVisible) for (const { sentence } of searched) this.ranked.delete(sentence);
    const found = searched.flatMap((place) => this.in(place));
    const above = placesIn(this.file, { start: visible.start - NEARBY_SENTENCES, end: visible.start }).reverse();
    const below = placesIn(this.file, { start: visible.end, end: visible.end + NEARBY_SENTENCES });
    for (let distance = 0; distance < NEARBY_SENTENCES; distance++) {
      for (const place of [below[distance], above[distance]]) {
        if (!place || found.length >= limit || searched.length >= NEARBY_SENTENCES) continue;
        searched.push(place);
        found.push(...this.in(place));
      }
    }
    return { searched, found };
  }

  /** Whether it was among the visible ones when {@link around} was last asked. */
  shows(sentence: LabelledSentence): boolean {
    return this.onScreen.some((place) => place.sentence === sentence);
  }

  /** A pair is read whole at each edit, so its unchanged sentences are new objects too. */
  private inherit(earlier: AnnotatedFile): void {
    for (const { sentence, at } of placesOf(this.file)) {
      const twin = sentenceAt(earlier.documents, at);
      const ranked = twin && this.ranked.get(twin);
      if (
        ranked &&
        sameItems(twin.tokens, sentence.tokens) &&
        sameItems(twin.entities, sentence.entities, sameEntity)
      ) {
        this.ranked.set(sentence, ranked);
      }
    }
  }

  private rankedAt(place: Place): Ranked {
    let ranked = this.ranked.get(place.sentence);
    if (!ranked) this.ranked.set(place.sentence, (ranked = (this.rank ??= this.ranker())(place)));
    return ranked;
  }

  private ranker(): (place: Place) => Ranked {
    const { file, decisions } = this;
    const { workspace, predictions, settings, review } = this.service;
    const { config, audit } = workspace.projectOf(file.textPath);
    const corpus = workspace.corpusOf(file);
    const shared = {
      learner: review.of(file).learner,
      unlabelled: decisions?.isUnlabelled,
      lexicon: this.lags ? corpus.laggingLexicon : corpus.lexicon,
      rules: config.rules,
      threshold: settings.threshold ?? undefined,
    };
    return ({ sentence, at }) => {
      const decided = decisions?.at(at);
      const all = suggestAll(sentence, { ...shared, candidates: predictions.cached(sentence), decided });
      // An audit measures the suggestions, so whoever answers it must not see them.
      return { decided, suggestions: all.filter((suggestion) => !audit?.covers(sentence.tokens, suggestion)) };
    };
  }
}
