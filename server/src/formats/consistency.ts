import { getOrCreate } from "../base/collections";
import { sentencesOf, type LabelledSentence } from "../corpus/document";
import { sameSpan, type Entity } from "../corpus/span";
import type { AnnotatedFile, Problem } from "./annotatedFile";
import { entityProblem, retyping } from "./labelProblems";
import { counted, quote } from "./wording";

/** How often a string has each type. */
interface Tally {
  readonly form: string;
  readonly counts: Map<string, number>;
}

/** Finds strings that a corpus labels in more than one way.  */
export class LabelIndex {
  private readonly byForm = new Map<string, Tally>();
  /** A sentence that an edit left alone keeps its `entities`, so its strings are looked up once. */
  private readonly byEntities = new WeakMap<readonly Entity[], Tally[]>();

  add(file: AnnotatedFile): void {
    this.count(sentencesOf(file.documents), 1);
  }

  remove(file: AnnotatedFile): void {
    this.count(sentencesOf(file.documents), -1);
  }

  /** The same as removing and adding, but it passes over the sentences before and after an edit. */
  replace(earlier: AnnotatedFile, file: AnnotatedFile): void {
    const [before, after] = [sentencesOf(earlier.documents), sentencesOf(file.documents)];
    const limit = Math.min(before.length, after.length);
    let [head, tail] = [0, 0];
    while (head < limit && before[head]!.entities === after[head]!.entities) head++;
    while (head + tail < limit && before.at(-1 - tail)!.entities === after.at(-1 - tail)!.entities) tail++;
    this.count(before.slice(head, before.length - tail), -1);
    this.count(after.slice(head, after.length - tail), 1);
  }

  /** Entities whose string has another type at least as often. They may be right, so they are only pointed out. */
  problemsOf(file: AnnotatedFile): Problem[] {
    const problems: Problem[] = [];
    const reported = new Set<number>();
    file.documents.forEach(({ sentences }, documentIndex) =>
      sentences.forEach((sentence, sentenceIndex) =>
        this.talliesOf(sentence).forEach(({ form, counts }, index) => {
          if (counts.size < 2) return;
          const entity = sentence.entities[index]!;
          const own = counts.get(entity.type) ?? 0;
          const [rival] = [...counts]
            .filter(([type, count]) => type !== entity.type && count >= own)
            .sort((a, b) => b[1] - a[1]);
          if (!rival || sentence.entities.some((other) => other.type === rival[0] && sameSpan(other, entity))) return;
          const at = { documentIndex, sentenceIndex };
          const message = `${quote(form)} is ${entity.type} here (${counted(own, "time")} in the corpus) but ${rival[0]} elsewhere (${counted(rival[1], "time")}).`;
          const details = { severity: "info", code: "inconsistent-label", message } as const;
          const problem = entityProblem(file, at, entity, details, () => retyping(file, at, entity, rival[0]));
          // One BSNLP row stands for all the mentions of its form.
          if (file.format !== "bsnlp" || !reported.has(problem.range.from)) problems.push(problem);
          reported.add(problem.range.from);
        }),
      ),
    );
    return problems;
  }

  private count(sentences: readonly LabelledSentence[], step: 1 | -1): void {
    for (const sentence of sentences) {
      this.talliesOf(sentence).forEach(({ counts }, index) => {
        const { type } = sentence.entities[index]!;
        const count = (counts.get(type) ?? 0) + step;
        if (count > 0) counts.set(type, count);
        else counts.delete(type);
      });
    }
  }

  private talliesOf({ tokens, entities }: LabelledSentence): Tally[] {
    let tallies = this.byEntities.get(entities);
    if (!tallies) {
      const forms = entities.map(({ start, end }) => tokens.slice(start, end).join(" "));
      tallies = forms.map((form) => getOrCreate(this.byForm, form, () => ({ form, counts: new Map() })));
      this.byEntities.set(entities, tallies);
    }
    return tallies;
  }
}
