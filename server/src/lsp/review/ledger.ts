import { groupBy } from "../../base/collections";
import { sameSpan } from "../../corpus/span";
import { counted } from "../../formats/wording";
import type { DecisionRow, Ledger } from "../../protocol/reviewPanel";
import type { Decision } from "../../review/decisionLines";
import { describeRule, ruleFor } from "../../review/rules";
import type { Source } from "./corpusReview";
import { describeSides, excerptOf, targetOf } from "./excerpts";
import type { Listing } from "./review";

const MOST_ROWS = 50;

/** The decisions and rules that shape a corpus's queue. */
export function ledgerOf({ review, files, audited }: Listing, search: string): Ledger {
  const { decisions: log, config } = review.project;
  const sources = new Map(review.sources.flatMap((source) => source.decided.decisions.map(({ id }) => [id, source])));
  const exampleOf = (decision: Decision): DecisionRow["example"] => {
    const source = sources.get(decision.id);
    return source && { target: targetOf(source, decision), excerpt: excerptOf(source, decision) };
  };
  const paths = new Set(files.map(({ textPath }) => textPath));
  const matches = ({ text, type, file, author, verdict }: Decision): boolean =>
    [text, type, file, author, `${verdict}ed`].some((field) =>
      field.toLowerCase().includes(search.trim().toLowerCase()),
    );
  // An accept whose label has left the corpus is void, and there is nothing to take back.
  const listed = log
    .standing()
    .filter((decision) => sources.has(decision.id) || (!decision.inCorpus && paths.has(log.pathOf(decision))))
    .filter((decision) => !madeWay(decision, sources.get(decision.id)))
    .filter(matches);
  const rows = [
    ...groupBy(listed, ({ step, verdict, type, text }) => [step, verdict, type, text].join("\t")).values(),
  ].reverse();

  const unruled = config.rules.length > 0 ? review.under([]) : [];
  const applied = unruled.map(({ source, suggestion }) => ruleFor(suggestion, labelsOf(source), config.rules));
  return {
    disagreements: review.sources
      .flatMap(({ decided }) => decided.disagreements)
      .slice(0, MOST_ROWS)
      .map((sides) => {
        const accept = sides.find(({ verdict }) => verdict === "accept")!;
        return { ids: idsOf(sides), summary: accept.text, detail: describeSides(sides), example: exampleOf(accept) };
      }),
    rules: config.rules.map((rule) => ({
      rule,
      text: describeRule(rule),
      affects: applied.filter((each) => each === rule).length,
    })),
    decisions: rows.slice(0, MOST_ROWS).map((row) => rowOf(row, exampleOf(row[0]!))),
    more: Math.max(0, rows.length - MOST_ROWS),
    audited,
    problems: log.problems.slice(0, 5).map(({ line, message }) => `.nestling/decisions.jsonl:${line}: ${message}`),
  };
}

/** Retyping rejects one type and accepts another, which to the user is one decision. */
function madeWay(decision: Decision, source: Source | undefined): boolean {
  const replaces = (other: Decision): boolean =>
    other.verdict === "accept" && other.step === decision.step && sameSpan(other, decision);
  return decision.verdict === "reject" && source !== undefined && source.decided.decisions.some(replaces);
}

function rowOf(decisions: readonly Decision[], example: DecisionRow["example"]): DecisionRow {
  const { verdict, type, text, author, time, file } = decisions[0]!;
  const files = new Set(decisions.map(({ file }) => file)).size;
  const where = `${counted(decisions.length, "mention")} in ${files === 1 ? file : counted(files, "file")}`;
  return {
    ids: idsOf(decisions),
    summary: `${verdict === "accept" ? "Accepted" : "Rejected"} ${type}: ${text}`,
    detail: [where, author, time.slice(0, 10), ...(example ? [] : ["its sentence has changed since"])].join(" · "),
    example,
  };
}

function idsOf(decisions: readonly Decision[]): string[] {
  return decisions.map(({ id }) => id);
}

function labelsOf({ sentence, decided }: Source): Source["sentence"]["entities"] {
  return [...sentence.entities, ...decided.accepted];
}
