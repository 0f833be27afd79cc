/** Turns the queue's items and blind draws into questions. */
import { z } from "zod";
import { sum } from "../base/collections";
import { compareEntities } from "../corpus/span";
import type { BlindDraw } from "../decisions/lines";
import { entityOf } from "../decisions/settle";
import type { Proposed } from "../protocol/questions";
import { shifted } from "../ranking/outerText";
import type { OpenCandidate } from "./assessment";
import { MOST_EXAMPLES } from "./items";
import type { Mention, OuterEntity } from "./outerEntities";
import type { Pattern } from "./patterns";
import { completing, deciding, innerFrom, labelsInside, parseAnswer, suggestedIn, type Asked } from "./questions";
import type { Suggester } from "./suggester";

export function cardFor(
  entity: OuterEntity,
  mentions: readonly [Mention, ...Mention[]],
  suggester: Suggester,
  threshold?: number,
): Asked {
  const proposedIn = (mention: Mention): Proposed[] => {
    const suggested = suggestedIn(mention, suggester, threshold);
    const labels = labelsInside(mention).map((label) => ({ ...label, score: 1 }));
    return [...labels, ...suggested].map((each) => ({ ...entityOf(each), score: each.score })).sort(compareEntities);
  };
  return {
    key: entity.key,
    kind: "card",
    mentions: mentions.length,
    examples: mentions.slice(0, MOST_EXAMPLES).map((mention) => ({ ...mention, proposed: proposedIn(mention) })),
    rulingsFor: (answer) => completing(mentions, innerFrom(answer, mentions[0])),
  };
}

export function blindCardFor(mentions: readonly [Mention, ...Mention[]], draw: BlindDraw, author: string): Asked {
  const [{ sentence, outer }] = mentions;
  return {
    key: blindKey(mentions[0]),
    kind: "blind",
    mentions: mentions.length,
    examples: [{ sentence, outer, proposed: [] }],
    rulingsFor: (answer) => completing(mentions, innerFrom(answer, mentions[0]), { draw, author }),
  };
}

export function blindKey({ sentence: { path, at }, outer }: Mention): string {
  return ["blind", path, at.documentIndex, at.sentenceIndex, outer.start, outer.end].join("\t");
}

/** An exception shows that the pattern is no rule, so then only the entities that were shown are decided. */
export function patternQuestion(
  pattern: Pattern,
  shown: readonly OpenCandidate[],
  unseen: readonly OpenCandidate[],
  openMentionsOf: (entity: OuterEntity) => readonly Mention[],
): Asked {
  const open = new Map([...shown, ...unseen].map(({ entity }) => [entity, openMentionsOf(entity)]));
  const examples = shown.map((candidate) => {
    const mention = open.get(candidate.entity)![0]!;
    return { ...mention, proposed: [{ ...shifted(entityOf(candidate), mention.outer.start), score: candidate.score }] };
  });
  const [before, slot, after] = pattern.shape;
  return {
    key: pattern.key,
    kind: pattern.kind,
    pattern: `${before} [${pattern.type} ${slot}] ${after}`.trim(),
    mentions: sum([...shown, ...unseen].map(({ mentions }) => mentions)),
    examples,
    rulingsFor(answer) {
      const schema = z.object({
        accept: z.boolean(),
        except: z
          .array(
            z
              .int()
              .min(0)
              .max(shown.length - 1),
          )
          .default([]),
      });
      const { accept, except } = parseAnswer(
        schema,
        answer,
        '"accept", true or false, and in "except" the indices of examples',
      );
      const isUnanimous = [0, shown.length].includes(new Set(except).size);
      const verdictOn = (index: number): boolean => accept !== except.includes(index);
      return [
        ...shown.flatMap((each, index) =>
          deciding(open.get(each.entity)!, each, verdictOn(index), open.get(each.entity)![0]),
        ),
        ...(isUnanimous ? unseen : []).flatMap((each) => deciding(open.get(each.entity)!, each, verdictOn(0))),
      ];
    },
  };
}
