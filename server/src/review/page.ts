import type { Focus } from "../protocol/reviewPanel";
import type { Asked } from "./questions";
import type { Review } from "./review";

/** As many as fit on a screen, since only what was on screen counts as read. */
const ROWS = 7;

/** @param resume The keys of a page that was left unanswered. It comes back if anything is left of it. */
export function pageOf(review: Review, focus: Focus, resume: readonly string[] = []): Asked[] {
  const page: Asked[] = [];
  let rows = 0;
  for (const question of review.questions(focus)) {
    rows +=
      (question.evidence ? 3 : question.sides?.length) ??
      (question.pattern === undefined ? 1 : question.examples.length);
    if (rows > ROWS && page.length > 0) break;
    page.push(question);
  }
  const recalled = resume.flatMap(
    (key) => page.find((question) => question.key === key) ?? review.recall(key, focus) ?? [],
  );
  return recalled.length > 0 ? recalled : page;
}
