import { getOrCreate } from "../base/collections";
import type { LabelledSentence } from "../corpus/document";
import { sameSpan, type Entity } from "../corpus/span";
import type { AnnotatedFile, Problem, SentenceAddress } from "./annotatedFile";
import { entityProblem, retyping } from "./labelProblems";
import { counted, quote } from "./wording";

interface AddressedSentence {
  readonly at: SentenceAddress;
  readonly sentence: LabelledSentence;
}

/** Finds strings that a corpus labels in more than one way. */
export class LabelIndex {
  /** How often each string has each type. */
  private readonly byForm = new Map<string, Map<string, number>>();

  add(sentences: readonly LabelledSentence[]): void {
    this.count(sentences, 1);
  }

  remove(sentences: readonly LabelledSentence[]): void {
    this.count(sentences, -1);
  }

  /** Entities whose string has another type at least as often. They may be right, so they are only pointed out. */
  problemsOf(file: AnnotatedFile, among: readonly AddressedSentence[] = allOf(file)): Problem[] {
    const problems: Problem[] = [];
    const reported = new Set<number>();
    for (const { at, sentence } of among) {
      for (const entity of sentence.entities) {
        const problem = this.problemWith(file, at, sentence, entity);
        if (!problem) continue;
        // One BSNLP row stands for all the mentions of its form.
        if (file.format !== "bsnlp" || !reported.has(problem.range.from)) problems.push(problem);
        reported.add(problem.range.from);
      }
    }
    return problems;
  }

  private problemWith(
    file: AnnotatedFile,
    at: SentenceAddress,
    sentence: LabelledSentence,
    entity: Entity,
  ): Problem | undefined {
    const form = formOf(sentence, entity);
    const counts = this.byForm.get(form);
    if (!counts || counts.size < 2) return undefined;
    const own = counts.get(entity.type) ?? 0;
    const [rival] = [...counts]
      .filter(([type, count]) => type !== entity.type && count >= own)
      .sort((a, b) => b[1] - a[1]);
    if (!rival || sentence.entities.some((other) => other.type === rival[0] && sameSpan(other, entity)))
      return undefined;
    const message = `${quote(form)} is ${entity.type} here (${counted(own, "time")} in the corpus) but ${rival[0]} elsewhere (${counted(rival[1], "time")}).`;
    const details = { severity: "info", code: "inconsistent-label", message } as const;
    return entityProblem(file, at, entity, details, () => retyping(file, at, entity, rival[0]));
  }

  private count(sentences: readonly LabelledSentence[], step: 1 | -1): void {
    for (const sentence of sentences) {
      for (const entity of sentence.entities) {
        const form = formOf(sentence, entity);
        const counts = getOrCreate(this.byForm, form, () => new Map());
        const count = (counts.get(entity.type) ?? 0) + step;
        if (count > 0) counts.set(entity.type, count);
        else counts.delete(entity.type);
        if (counts.size === 0) this.byForm.delete(form);
      }
    }
  }
}

function formOf({ tokens }: LabelledSentence, { start, end }: Entity): string {
  return end - start === 1 ? tokens[start]! : tokens.slice(start, end).join(" ");
}

function allOf({ documents }: AnnotatedFile): AddressedSentence[] {
  return documents.flatMap(({ sentences }, documentIndex) =>
    sentences.map((sentence, sentenceIndex) => ({ at: { documentIndex, sentenceIndex }, sentence })),
  );
}
