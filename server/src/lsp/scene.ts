import type { TextRange } from "../corpus/document";
import type { AnnotatedFile, Problem } from "../formats/annotatedFile";
import { decisionProblems } from "../project/problems";
import type { LineRange, Settings } from "../protocol/editor";
import type { Suggestion } from "../ranking/ranker";
import { problemsShownIn } from "./features/problems";
import { sentencesTouching, type PlacedEntity, type Place } from "../project/places";
import type { Service } from "./service";
import type { FileSuggestions } from "./suggestions";
import type { Corpus } from "../project/corpus";
import type { PlacedText } from "./workspace/placedText";

/** One open document at one moment: what its diagnostics and decorations are made from. */
export interface Scene {
  readonly path: string;
  readonly text: PlacedText;
  readonly file: AnnotatedFile;
  readonly corpus: Corpus;
  readonly settings: Settings;
  readonly visible: readonly LineRange[];
  /** The first of the visible stretches. */
  readonly focus: TextRange;
  readonly problems: readonly Problem[];
  readonly view: FileSuggestions;
  /** The sentences that were searched for suggestions, and what was found, both nearest to the focus first. */
  readonly searched: readonly Place[];
  readonly found: readonly PlacedEntity<Suggestion>[];
}

export function sceneOf(service: Service, view: FileSuggestions, path: string, visible: readonly LineRange[]): Scene {
  const { buffers, settings } = service;
  const { file, corpus } = view;
  const text = buffers.placed(path);
  const focus = text.lines(visible[0]!.first, visible[0]!.last);
  // The user works on the text, so the annotation file of a pair shows no suggestions.
  const nearby =
    path === file.textPath
      ? view.around(sentencesTouching(file, focus), settings.suggestionLimit)
      : { searched: [], found: [] };
  const all = [...file.problems, ...decisionProblems(view.labels)];
  const shown = buffers.get(path)?.unsaved ? service.editedTexts.excusing(path, all) : all;
  const problems = problemsShownIn(path, text, file, shown);
  return { path, text, file, corpus, settings, visible, focus, problems, view, ...nearby };
}
