import type { Location } from "vscode-languageserver";
import type { TextRange } from "../corpus/document";
import { overlaps, widthOf, type Entity, type Span } from "../corpus/span";
import type { AnnotatedFile, Problem } from "../formats/annotatedFile";
import type { Suggestion } from "../review/ranking";
import { problemsShownIn } from "./features/problems";
import { labelsIn, placesOf, tokensUnder, touches, type Mention, type Place } from "./places";
import type { Service } from "./service";
import type { FileSuggestions } from "./suggestions";
import type { Corpus } from "./workspace/corpus";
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
    this.text = service.workspace.buffers.placed(path);
    this.range = this.text.offsets(location.range);
    this.tokens = path === file.textPath ? tokensUnder(file, this.text, this.range) : [];
    this.corpus = service.workspace.corpusOf(file);
    this.view = service.suggestionsFor(file);
  }

  /** Narrowest first, except that an entity whose own tag is under the cursor leads. */
  get entities(): Mention[] {
    const isStatedHere = ({ at, entity }: Mention): boolean =>
      this.file.annotationRanges(at, entity).some((range) => touches(range, this.range));
    if (this.path !== this.file.textPath) return placesOf(this.file).flatMap(labelsIn).filter(isStatedHere);
    const found = this.under((place) => this.view.entitiesIn(place).map((entity) => ({ ...place, entity })));
    return this.path === this.file.annotationPath ? found.sort((a, b) => +isStatedHere(b) - +isStatedHere(a)) : found;
  }

  /** Narrowest first. */
  get suggestions(): Mention<Suggestion>[] {
    return this.under((place) => this.view.in(place));
  }

  /** In a file of labels, those of the whole line. */
  get problems(): Problem[] {
    const { start, end } = this.location.range;
    const near = this.path === this.file.annotationPath ? this.text.lines(start.line, end.line) : this.range;
    const places = this.path === this.file.textPath ? this.tokens : placesOf(this.file);
    const shown = problemsShownIn(this.path, this.text, this.file, this.corpus.problemsOf(this.file, places));
    return shown.filter(({ range }) => touches(range, near));
  }

  private under<E extends Entity>(mentionsIn: (place: Place) => Mention<E>[]): Mention<E>[] {
    return this.tokens
      .flatMap((place) => mentionsIn(place).filter(({ entity }) => overlaps(entity, place.span)))
      .sort((a, b) => widthOf(a.entity) - widthOf(b.entity));
  }
}
