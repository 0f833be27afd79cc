import type { Sentence } from "../corpus/document";
import { contains, type Candidate, type Entity, type Span } from "../corpus/span";
import type { SentenceLabels } from "../decisions/settle";
import type { AnnotatedFile } from "../formats/annotatedFile";
import { sentenceAt } from "../formats/changes";
import { isColumnFile } from "../formats/conll/read";
import type { Corpus } from "../project/corpus";
import { sameSentence, type FileLabels } from "../project/labels";
import { placesIn, placesOf, type PlacedEntity, type Place } from "../project/places";
import { describeEvidence } from "../ranking/evidence";
import type { Suggestion } from "../ranking/ranker";
import type { Suggester } from "../review/suggester";
import type { Service } from "./service";

/** How far from the screen suggestions are looked for, which bounds the work of a keystroke and of the model. */
const NEARBY_SENTENCES = 1000;

/** What is suggested in one reading of a file. Every feature asks here. Make a new one after any change. */
export class FileSuggestions {
  readonly labels: FileLabels;
  readonly corpus: Corpus;
  /** Dev and test are labelled by blind cards alone, so that no suggestion shapes them. */
  readonly isHeldOut: boolean;
  private readonly ranked: WeakMap<Sentence, readonly Suggestion[]>;
  private readonly suggester: Suggester;
  private onScreen: readonly Place[] = [];
  private isAnnotated: boolean | undefined;

  /** With `earlier`, only the sentences edited since are ranked, or the visible ones too, and the ranking may lag. */
  constructor(
    readonly file: AnnotatedFile,
    private readonly service: Service,
    earlier?: FileSuggestions,
    private readonly renewsVisible = false,
  ) {
    this.labels = service.workspace.labelsOf(file);
    this.corpus = service.workspace.corpusOf(file);
    this.isHeldOut = this.corpus.project.splitOf(file) !== "train";
    this.suggester = service.reviews.suggesterOf(this.corpus);
    this.ranked = earlier?.ranked ?? new WeakMap();
    if (earlier && earlier.file !== file && !isColumnFile(file)) this.inherit(earlier);
    if (!earlier || renewsVisible) this.suggester.refresh();
  }

  in(place: Place): PlacedEntity<Suggestion>[] {
    let suggestions = this.ranked.get(place.sentence);
    if (!suggestions) this.ranked.set(place.sentence, (suggestions = this.rank(place)));
    return suggestions.map((entity) => ({ ...place, entity }));
  }

  /** @param predictions By default, what the active model has said so far. */
  rank({ at }: Place, predictions?: readonly Candidate[]): Suggestion[] {
    if (this.isHeldOut) return [];
    const { suggester, service, corpus } = this;
    const labels = this.labels.at(at);
    if (suggester.model) this.isAnnotated ??= this.labels.isAnnotated;
    const missed = suggester.model && (this.isAnnotated ? "annotated" : "bare");
    const threshold = service.settings.threshold ?? undefined;
    const all = suggester.suggest(labels, {
      threshold,
      missed,
      predictions,
    });
    if (all.length === 0 || corpus.project.config.annotators.length < 2) return all;
    const hidden = labels.entities.filter((outer) => service.reviewOf(corpus).isHidden(labels.tokens, outer));
    return all.filter((suggestion) => !hidden.some((outer) => contains(outer, suggestion)));
  }

  decided(place: Place): SentenceLabels {
    return this.labels.at(place.at);
  }

  entitiesIn(place: Place): readonly Entity[] {
    return this.decided(place).entities;
  }

  evidenceFor({ sentence, entity }: PlacedEntity<Suggestion>): string[] {
    const { ranker, model } = this.suggester;
    return describeEvidence(entity, sentence.tokens, ranker.lexicon, model?.predictionsFor(sentence));
  }

  /** Searches the visible sentences and then outwards from them, until it has `limit`. Both lists are in that order. */
  around(visible: Span, limit: number): { searched: Place[]; found: PlacedEntity<Suggestion>[] } {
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
  shows(sentence: object): boolean {
    return this.onScreen.some((place) => place.sentence === sentence);
  }

  /** A pair is read whole at each edit, so its unchanged sentences are new objects too. */
  private inherit(earlier: FileSuggestions): void {
    for (const { sentence, at } of placesOf(this.file)) {
      const twin = sentenceAt(earlier.file.documents, at);
      const ranked = twin && twin !== sentence && this.ranked.get(twin);
      if (ranked && sameSentence(earlier.labels.at(at), this.labels.at(at))) this.ranked.set(sentence, ranked);
    }
  }
}
