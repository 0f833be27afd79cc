import type { Entity, Span } from "../corpus/span";
import type { AnnotatedFile } from "../formats/annotatedFile";
import type { FileDecisions, SentenceDecisions } from "../review/fileDecisions";
import { suggestAll } from "../review/missed";
import type { Suggestion } from "../review/ranking";
import { placesOf, type Mention, type Place } from "./places";
import type { Service } from "./service";

/** How far from the screen suggestions are looked for, which bounds the work of a keystroke and of the model. */
const NEARBY_SENTENCES = 1000;

/** What is suggested in one reading of a file. Every feature asks here. Make a new one after any change. */
export class FileSuggestions {
  private readonly decisions: FileDecisions | undefined;
  private readonly rank: (place: Place) => Suggestion[];

  constructor(
    private readonly file: AnnotatedFile,
    { workspace, predictions, settings, review }: Pick<Service, "workspace" | "predictions" | "settings" | "review">,
  ) {
    const { config, audit, decisionsIfReadable } = workspace.projectOf(file.textPath);
    this.decisions = decisionsIfReadable?.forFile(file);
    const shared = {
      learner: review.of(file).learner,
      unlabelled: this.decisions?.isUnlabelled,
      lexicon: workspace.corpusOf(file).lexicon,
      rules: config.rules,
      threshold: settings.threshold ?? undefined,
    };
    this.rank = ({ sentence, at }) =>
      suggestAll(sentence, { ...shared, candidates: predictions.cached(sentence), decided: this.decisions?.at(at) })
        // An audit measures the suggestions, so whoever answers it must not see them.
        .filter((suggestion) => !audit?.covers(sentence.tokens, suggestion));
  }

  in(place: Place): Mention<Suggestion>[] {
    return this.rank(place).map((entity) => ({ ...place, entity }));
  }

  decided({ at }: Place): SentenceDecisions | undefined {
    return this.decisions?.at(at);
  }

  /** The sentence's labels, and the accepted entities that only the decisions file holds. */
  entitiesIn(place: Place): Entity[] {
    return [...place.sentence.entities, ...(this.decided(place)?.accepted ?? [])];
  }

  /** Searches the visible sentences and then outwards from them, until it has `limit`. Both lists are in that order. */
  around(visible: Span, limit: number): { searched: Place[]; found: Mention<Suggestion>[] } {
    const all = placesOf(this.file);
    const searched = all.slice(visible.start, visible.end);
    const found = searched.flatMap((place) => this.in(place));
    for (let distance = 0; distance < NEARBY_SENTENCES; distance++) {
      for (const place of [all[visible.end + distance], all[visible.start - 1 - distance]]) {
        if (!place || found.length >= limit || searched.length >= NEARBY_SENTENCES) continue;
        searched.push(place);
        found.push(...this.in(place));
      }
    }
    return { searched, found };
  }
}
