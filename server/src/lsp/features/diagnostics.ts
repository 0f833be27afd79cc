import { DiagnosticSeverity, Range, type Diagnostic } from "vscode-languageserver";
import type { Problem } from "../../formats/annotatedFile";
import { rangeOf } from "../../formats/prose";
import type { Suggestion } from "../../ranking/ranker";
import { nameOf, textOf, type PlacedEntity } from "../../project/places";
import type { Scene } from "../scene";
import type { PlacedText } from "../workspace/placedText";

const source = "nestling";

/** VS Code lists no more of one file's diagnostics than this. */
const LISTED = 1000;

const severities = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
};

/** Errors and warnings take their room first. Of whatever does not all fit, the part nearest the screen is listed. */
export function diagnosticsOf(scene: Scene): Diagnostic[] {
  const { text, focus, settings } = scene;
  const distance = ({ range }: Problem): number => Math.max(0, focus.from - range.to, range.from - focus.to);
  const problems = scene.problems.toSorted(
    (a, b) => severities[a.severity] - severities[b.severity] || distance(a) - distance(b),
  );
  const faults = problems.filter(({ severity }) => severity !== "info");
  const notes = problems.slice(faults.length, faults.length + Math.max(settings.suggestionLimit, 1));
  return [
    ...faults.slice(0, LISTED).map((problem) => problemDiagnostic(problem, text)),
    ...scene.found.slice(0, settings.suggestionLimit).map((mention) => suggestionDiagnostic(mention, text)),
    ...notes.map((problem) => problemDiagnostic(problem, text)),
  ].slice(0, LISTED);
}

export function problemDiagnostic({ range, severity, code, message }: Problem, text: PlacedText): Diagnostic {
  return { source, code, message, range: text.range(range), severity: severities[severity] };
}

export function suggestionDiagnostic(mention: PlacedEntity<Suggestion>, text: PlacedText): Diagnostic {
  const { outer, score } = mention.entity;
  const where = outer ? `inside ${outer.type}: ${textOf(mention, outer)}` : "where nothing is labelled";
  return {
    source,
    code: "suggestion",
    message: `${nameOf(mention)} (${score.toFixed(2)}), ${where}`,
    range: text.range(rangeOf(mention.sentence, mention.entity)),
    severity: DiagnosticSeverity.Information,
  };
}

export function wholeFileDiagnostic(message: string, line = 0): Diagnostic {
  return { source, message, range: Range.create(line, 0, line + 1, 0), severity: DiagnosticSeverity.Error };
}

/** For nestling.json and the files in .nestling/, whose lines count from 1. */
export function projectDiagnostics(problems: readonly { line: number; message: string }[]): Diagnostic[] {
  return problems.slice(0, LISTED).map(({ line, message }) => wholeFileDiagnostic(message, line - 1));
}
