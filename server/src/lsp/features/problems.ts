import { basename } from "node:path";
import type { TextRange } from "../../corpus/document";
import type { AnnotatedFile, Problem } from "../../formats/annotatedFile";
import { counted } from "../../formats/wording";
import type { PlacedText } from "../workspace/placedText";

/**
 * The problems to show in one member of a pair. Whoever works on the text never opens its partner, so the partner's
 * problems appear there too: on their words if they have any, and otherwise summed up on the first line.
 */
export function problemsShownIn(
  path: string,
  text: PlacedText,
  file: AnnotatedFile,
  all: readonly Problem[],
): Problem[] {
  const own = all.filter((problem) => problem.path === path);
  if (path === file.annotationPath) return own;

  const partners = all.filter((problem) => problem.path !== path);
  const placed = partners.flatMap((problem) => (problem.inText ? shownAt(problem, path, problem.inText) : []));
  const homeless = partners.filter(({ inText, severity }) => !inText && severity !== "info");
  const first = homeless.find(({ severity }) => severity === "error") ?? homeless[0];
  if (!first) return [...own, ...placed];
  const message = `${basename(first.path)} has ${counted(homeless.length, "problem")}. The first: ${first.message}`;
  return [shownAt(first, path, text.lines(0), message), ...own, ...placed];
}

/** Spreading a problem would work out its fixes, which is left until somebody asks for them. */
function shownAt(problem: Problem, path: string, range: TextRange, message = problem.message): Problem {
  return {
    path,
    range,
    message,
    severity: problem.severity,
    code: problem.code,
    get fixes() {
      return problem.fixes;
    },
  };
}
