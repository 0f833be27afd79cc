import { groupBy } from "../base/collections";
import { projectPath } from "../base/paths";
import { describeRule } from "../corpus/rules";
import { isDecision, type Line } from "../decisions/lines";
import { describeLines } from "../editing/inverse";
import { counted } from "../formats/wording";
import type { Corpus } from "../project/corpus";
import type { History } from "../protocol/reviewPanel";

const MOST_STEPS = 50;

/** The steps and rules that shape a corpus's review. Other people's blind answers stay out of sight. */
export function historyOf({ project, files }: Corpus, author: string, search: string): History {
  const all = project.labelsOfEach(files);
  const standing = new Set(
    all.flatMap(({ decidedSentences }) =>
      decidedSentences.flatMap(({ labels }) => labels.decisions.map(({ id }) => id)),
    ),
  );
  const unplaced = new Set(
    [...all.map(({ placement }) => placement.unplaced), ...project.strayDecisions]
      .flat()
      .flatMap(({ id }) => (standing.has(id) ? [] : id)),
  );
  const isListed = (line: Line): boolean => line.verdict === "rename" || standing.has(line.id) || unplaced.has(line.id);
  const lines = project.decisions.withIds(new Set(project.decisions.kept.filter(isListed).map(({ id }) => id)));
  const wanted = search.trim().toLowerCase();
  const steps = [...groupBy(lines, ({ step }) => step)].reverse().flatMap(([step, own]) => {
    const decisions = own.filter(isDecision);
    const names = [...new Set(decisions.map(({ file }) => file))];
    const lost = decisions.filter(({ id }) => unplaced.has(id)).length;
    const detail = [
      names.length > 0 &&
        `${counted(decisions.length, "decision")} in ${names.length === 1 ? names[0] : counted(names.length, "file")}`,
      own[0]!.author,
      own[0]!.time.slice(0, 10),
      lost > 0 && `${lost} cannot be placed, since their sentences have gone`,
    ]
      .filter(Boolean)
      .join(" · ");
    const isHidden = own[0]!.author !== author && own[0]!.time !== "" && decisions.some(({ blind }) => blind);
    const summary = isHidden ? "answering blind cards" : describeLines(own);
    const texts = [summary, detail, ...(isHidden ? [] : decisions.map(({ text }) => text))];
    return texts.some((text) => text.toLowerCase().includes(wanted)) ? [{ step, summary, detail }] : [];
  });
  return {
    steps: steps.slice(0, MOST_STEPS),
    more: Math.max(0, steps.length - MOST_STEPS),
    rules: project.config.rules.map((rule) => ({ rule, text: describeRule(rule) })),
    problems: project.problems
      .slice(0, 5)
      .map(({ path, line, message }) => `${projectPath(project.root, path)}:${line}: ${message}`),
  };
}
