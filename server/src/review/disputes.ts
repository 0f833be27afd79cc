import { z } from "zod";
import { groupBy } from "../base/collections";
import { hasEntity, contains, distinctEntities, sameSpan, type Entity } from "../corpus/span";
import type { Decision } from "../decisions/lines";
import type { Dispute } from "../decisions/settle";
import type { Ruling } from "../editing/step";
import type { CorpusSentence } from "../project/corpus";
import type { Side } from "../protocol/questions";
import { keyOf, outerText, shifted } from "../ranking/outerText";
import type { Mention } from "./outerEntities";
import { innerFrom, parseAnswer, targetOf, type Asked } from "./questions";
import { MOST_EXAMPLES } from "./items";

interface Disputed extends Mention {
  readonly entities: readonly Entity[];
  readonly sides: readonly Side[];
}

/** One question for all the training mentions of an entity in which the same people differ in the same way. */
export function disputesIn(sentences: Iterable<CorpusSentence>): Asked[] {
  const all = [...sentences].flatMap((sentence) =>
    sentence.labels.disputes.map((dispute) => disputed(sentence, dispute)),
  );
  const keyFor = ({ sentence, outer, sides }: Disputed): string => {
    const relative = sides.map(({ authors, inner }) => [authors, inner.map((entity) => shifted(entity, -outer.start))]);
    const place = sentence.split === "train" ? "" : JSON.stringify([sentence.path, sentence.at]);
    return ["dispute", keyOf(outerText(sentence.tokens, outer)), JSON.stringify(relative), place].join("\t");
  };
  return [...groupBy(all, keyFor)].map(([key, mentions]): Asked => {
    const [first] = mentions as [Disputed];
    return {
      key,
      kind: "dispute",
      mentions: mentions.length,
      examples: mentions.slice(0, MOST_EXAMPLES).map((mention) => ({ ...mention, proposed: [] })),
      sides: first.sides,
      rulingsFor(answer) {
        const side = z.object({
          side: z
            .int()
            .min(0)
            .max(first.sides.length - 1),
        });
        const isOwn = z.object({ inner: z.array(z.unknown()) }).safeParse(answer).success;
        const right = isOwn
          ? innerFrom(answer, first)
          : first.sides[parseAnswer(side, answer, '"side", the index of a side, or "inner"').side]!.inner;
        return mentions.flatMap((mention) => {
          const wanted = right.map((entity) => shifted(entity, mention.outer.start - first.outer.start));
          return distinctEntities([...mention.entities, ...wanted])
            .filter((entity) => !hasEntity(mention.sentence.labels.entities, entity))
            .map((entity): Ruling => ({
              ...targetOf(mention, entity),
              verdict: hasEntity(wanted, entity) ? "accept" : "reject",
              inBulk: mention !== first,
            }));
        });
      },
    };
  });
}

/** Where the dispute is about an outermost entity, the words that it covers stand in for the outer one. */
function disputed(sentence: CorpusSentence, { entities, sides }: Dispute): Disputed {
  const hull = { start: entities[0]!.start, end: Math.max(...entities.map(({ end }) => end)), type: entities[0]!.type };
  const outer = sentence.entities.find((label) => contains(label, hull) && !sameSpan(label, hull)) ?? hull;
  const affirmed = (decision: Decision): readonly Entity[] =>
    decision.verdict === "accept" ? [decision] : (decision.inner ?? []);
  // One author can be on two sides, from two clones.
  const stances = [...groupBy(sides, ({ step }) => step).values()].map((decisions) => ({
    author: decisions[0]!.author,
    inner: entities.filter((entity) => hasEntity(decisions.flatMap(affirmed), entity)),
  }));
  const alike = [...groupBy(stances, ({ inner }) => JSON.stringify(inner))].sort(([a], [b]) => (a < b ? 1 : -1));
  const merged = alike.map(([, same]) => ({
    authors: [...new Set(same.map(({ author }) => author))].sort(),
    inner: same[0]!.inner,
  }));
  return { sentence, outer, entities, sides: merged };
}
