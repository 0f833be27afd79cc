import { basename } from "node:path";
import { isStrictlyInside, sameEntity, type Entity } from "../corpus/span";
import { nameOf, type Ruling, type Step } from "../editing/step";
import { counted } from "../formats/wording";
import { targetOf } from "./questions";
import { isTraining, type Suggester } from "./suggester";

/** Decides one suggestion, and with it all in the training split that have its text and type inside the same outer type. */
export function decidingAllLike(
  read: Ruling,
  { type: outerType }: Entity,
  suggester: Suggester,
  threshold?: number,
): Step {
  const name = nameOf(read);
  const firstWord = read.tokens[read.entity.start]!;
  const others = suggester.corpus.sentences
    .filter((sentence) => isTraining(sentence) && sentence.tokens.includes(firstWord))
    .flatMap((sentence) =>
      suggester
        .suggest(sentence.labels, { threshold })
        .filter((each) => sentence.entities.some((outer) => outer.type === outerType && isStrictlyInside(each, outer)))
        .map((each): Ruling => ({ ...targetOf({ sentence }, each), verdict: read.verdict, inBulk: true })),
    )
    .filter((other) => nameOf(other) === name && !isSame(other, read));
  const rulings = [read, ...others];
  const paths = [...new Set(rulings.map(({ path }) => path))];
  const what = `${counted(rulings.length, "mention")} of ${name}`;
  const where = paths.length === 1 ? basename(paths[0]!) : counted(paths.length, "file");
  const question = `${read.verdict === "accept" ? "Accept" : "Reject"} ${what} in ${where}? One undo takes it back.`;
  return { doing: `${read.verdict}ing ${what}`, rulings, warnings: [question] };
}

function isSame(a: Ruling, b: Ruling): boolean {
  const isSameSentence = a.at.documentIndex === b.at.documentIndex && a.at.sentenceIndex === b.at.sentenceIndex;
  return a.path === b.path && isSameSentence && sameEntity(a.entity, b.entity);
}
