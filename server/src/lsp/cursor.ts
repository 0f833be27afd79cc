import type { Location } from "vscode-languageserver";
import type { TextRange } from "../corpus/document";
import { overlaps, widthOf, type Entity, type Span } from "../corpus/span";
import type { AnnotatedFile, Problem } from "../formats/annotatedFile";
import { tokensIn } from "../formats/prose";
import { decisionProblems } from "../project/problems";
import type { Suggestion } from "../ranking/ranker";
import { problemsShownIn } from "./features/problems";
import {
  labelsIn,
  placesIn,
  placesOf,
  sentencesTouching,
  touches,
  type PlacedEntity,
  type Place,
} from "../project/places";
import type { Service } from "./service";
import { FileSuggestions } from "./suggestions";
import type { Corpus } from "../project/corpus";
import { pathOf } from "./workspace/paths";
import type { PlacedText } from "./workspace/placedText";

/** A position or selection in either file of an annotated pair, and what lies under it. */
export class Cursor {
  readonly text: PlacedText;
  readonly range: TextRange;
  /** Empty in the annotation file of a pair. */
  readonly tokens: readonly (Place & { span: Span })[];
  readonly view: FileSuggestions;
  readonly corpus: Corpus;

  /** Undefined outside an annotated file. */
  static at(service: Service, location: Location): Cursor | undefined {
    const path = pathOf(location.uri);
    const file = path === undefined ? undefined : service.workspace.fileAt(path);
    return file && new Cursor(service, file, path!, location);
  }

  private constructor(
    service: Service,
    readonly file: AnnotatedFile,
    readonly path: string,
    readonly location: Location,
  ) {
    this.text = service.buffers.placed(path);
    this.range = this.text.offsets(location.range);
    this.tokens = path === file.textPath ? tokensUnder(file, this.text, this.range) : [];
    this.corpus = service.workspace.corpusOf(file);
    this.view = new FileSuggestions(file, service);
  }

  /** Narrowest first, except that an entity whose own tag is under the cursor leads. */
  get entities(): PlacedEntity[] {
    const isStatedHere = ({ at, entity }: PlacedEntity): boolean =>
      this.file.annotationRanges(at, entity).some((range) => touches(range, this.range));
    if (this.path !== this.file.textPath) return placesOf(this.file).flatMap(labelsIn).filter(isStatedHere);
    const found = this.under((place) => this.view.entitiesIn(place).map((entity) => ({ ...place, entity })));
    return this.path === this.file.annotationPath ? found.sort((a, b) => +isStatedHere(b) - +isStatedHere(a)) : found;
  }

  /** Narrowest first. */
  get suggestions(): PlacedEntity<Suggestion>[] {
    return this.under((place) => this.view.in(place));
  }

  /** In a file of labels, those of the whole line. */
  get problems(): Problem[] {
    const { start, end } = this.location.range;
    const near = this.path === this.file.annotationPath ? this.text.lines(start.line, end.line) : this.range;
    const shown = problemsShownIn(this.path, this.text, this.file, [
      ...this.file.problems,
      ...decisionProblems(this.view.labels),
    ]);
    return shown.filter(({ range }) => touches(range, near));
  }

  private under<E extends Entity>(mentionsIn: (place: Place) => PlacedEntity<E>[]): PlacedEntity<E>[] {
    return this.tokens
      .flatMap((place) => mentionsIn(place).filter(({ entity }) => overlaps(entity, place.span)))
      .sort((a, b) => widthOf(a.entity) - widthOf(b.entity));
  }
}

/** The tokens under a cursor or selection, in each sentence. In a column file a token stands for its whole line. */
function tokensUnder(file: AnnotatedFile, text: PlacedText, selected: TextRange): (Place & { span: Span })[] {
  const { from, to } = file.isVertical ? wholeLines(text, selected) : selected;
  // A cursor touches the tokens on both sides of it. A selection must take in a character.
  const reach = from === to ? 1 : 0;
  return placesIn(file, sentencesTouching(file, { from, to }))
    .map((place) => ({ ...place, span: tokensIn(place.sentence.tokenRanges, { from: from - reach, to: to + reach }) }))
    .filter(({ span }) => span.start < span.end);
}

function wholeLines(text: PlacedText, selected: TextRange): TextRange {
  const { start, end } = text.range(selected);
  return text.lines(start.line, end.character === 0 && end.line > start.line ? end.line - 1 : end.line);
}
