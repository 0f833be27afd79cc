/** A reviewer who answers from hidden labels. It talks to `nestling review --jsonl`, and sees only what a person would. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { isStrictlyInside, sameEntity, type Entity } from "../../server/src/corpus/span";
import type { Answer, Example, Question } from "../../server/src/protocol/questions";

export const CLI = process.env.NESTLING_CLI ?? join(__dirname, "cli.js");

export interface Turn {
  readonly kind: Question["kind"];
  readonly actions: number;
  /** From the last answer, or from the start, until this question came. */
  readonly waitedMs: number;
}

/** @param wrong The chance that the reviewer errs on a card, or on an example of a group or frame. */
export async function* review(
  args: readonly string[],
  goldOf: (example: Example) => readonly Entity[],
  wrong = 0,
): AsyncGenerator<Turn> {
  let since = performance.now();
  const child = spawn(process.execPath, [CLI, "review", "--jsonl", "--author", "simulation", ...args], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  const random = xoroshiro128plus(20_260_101);
  let held: Turn | undefined;
  try {
    for await (const line of createInterface({ input: child.stdout })) {
      const waitedMs = performance.now() - since;
      const question = JSON.parse(line) as Question | { kind: "done" } | { kind: "error"; message: string };
      if (question.kind === "error") throw new Error(question.message);
      // Only now is the last answer known to be on disk.
      if (held) yield held;
      if (question.kind === "done") return;
      const { answer, actions } = answerTo(question, goldOf, () => uniformFloat64(random) < wrong);
      held = { kind: question.kind, actions, waitedMs };
      since = performance.now();
      child.stdin.write(`${JSON.stringify({ id: question.id, ...answer })}\n`);
    }
  } finally {
    child.stdin.end();
    if (child.exitCode === null) await once(child, "exit");
  }
}

function answerTo(
  { kind, examples }: Question,
  goldOf: (example: Example) => readonly Entity[],
  errs: () => boolean,
): { answer: Answer; actions: number } {
  const missingFrom = (others: readonly Entity[], all: readonly Entity[]): Entity[] =>
    all.filter((entity) => !others.some((other) => sameEntity(entity, other)));
  if (kind === "group" || kind === "frame") {
    const verdicts = examples.map(
      (example) => (missingFrom(goldOf(example), example.proposed).length === 0) !== errs(),
    );
    const accept = 2 * verdicts.filter(Boolean).length > verdicts.length;
    const except = verdicts.flatMap((verdict, index) => (verdict === accept ? [] : index));
    return { answer: { accept, except }, actions: 1 + except.length };
  }
  const [example] = examples as [Example];
  const { outer, proposed } = example;
  let inner = goldOf(example).filter((entity) => isStrictlyInside(entity, outer));
  // A slip leaves out a right entity or, where there is none, takes the first word for one.
  if (errs()) inner = inner.length > 0 ? inner.slice(1) : [proposed[0] ?? { ...outer, end: outer.start + 1 }];
  return {
    answer: { inner },
    actions: 1 + Math.max(missingFrom(inner, proposed).length, missingFrom(proposed, inner).length),
  };
}
