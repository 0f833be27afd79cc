import type { Entity } from "../corpus/span";
import type { Mention, QueueSentence } from "./queue";

/** Lower than the threshold for single suggestions, since a whole group costs only one decision. */
export const QUEUE_THRESHOLD = 0.15;

/** The mentions that one decision can settle: the same text with the same type, inside the same type. */
export interface Group<S extends QueueSentence> {
  readonly key: string;
  readonly text: string;
  readonly type: string;
  /** Empty for outermost entities. */
  readonly outerType: string;
  readonly mentions: Mention<S>[];
  /** The number of its mentions that are expected to be right. */
  gain: number;
}

/** The largest expected gain first. */
export function groupMentions<S extends QueueSentence>(mentions: Iterable<Mention<S>>): Group<S>[] {
  const groups = new Map<string, Group<S>>();
  for (const mention of mentions) {
    const { tokens } = mention.source.sentence;
    const { start, end, type, outer, score } = mention.suggestion;
    const key = groupKeyOf(tokens, mention.suggestion);
    let group = groups.get(key);
    if (!group) {
      group = {
        key,
        text: tokens.slice(start, end).join(" "),
        type,
        outerType: outer?.type ?? "",
        mentions: [],
        gain: 0,
      };
      groups.set(key, group);
    }
    group.mentions.push(mention);
    group.gain += score;
  }
  return [...groups.values()].sort((a, b) => b.gain - a.gain);
}

export function groupKeyOf(
  tokens: readonly string[],
  { start, end, type, outer }: Entity & { outer?: Entity },
): string {
  return `${type}\t${outer?.type ?? ""}\t${tokens.slice(start, end).join(" ")}`;
}
