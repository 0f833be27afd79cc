/** `.nestling/audit.jsonl` held blind answers before the log did. It is read as lines of the log, and never written. */
import { z } from "zod";
import { fingerprintOf } from "../corpus/fingerprint";
import { isStrictlyInside, type Entity } from "../corpus/span";
import { entitySchema, parseLines, type Decision, type LineProblem } from "./lines";

const itemSchema = z
  .object({
    version: z.literal(1),
    file: z.string(),
    tokens: z.array(z.string()),
    outer: entitySchema,
    inner: z.array(entitySchema).optional(),
  })
  .refine(
    ({ tokens, outer, inner = [] }) =>
      outer.end <= tokens.length && inner.every((span) => span.start < span.end && isStrictlyInside(span, outer)),
  );

export interface Audit {
  readonly lines: Decision[];
  /** Drawn and never answered, each as a key of {@link drawKey}. */
  readonly unanswered: string[];
  readonly problems: LineProblem[];
}

export function parseAudit(text: string, path: string): Audit {
  const { lines: items, problems } = parseLines(text, path, itemSchema, 1);
  // An item keeps the place of its first line and the answer of its last.
  const byKey = new Map<string, (typeof items)[number]>();
  for (const item of items) {
    const key = drawKey(item, item.outer);
    byKey.set(key, { ...item, inner: item.inner ?? byKey.get(key)?.inner });
  }
  const lines = [...byKey].flatMap(([key, { file, tokens, outer, inner }]) => {
    const step = `audit-${key}`;
    const sentence = { content: fingerprintOf({ tokens }), context: "", copy: 0, copies: 1 };
    const line = (entity: Entity, verdict: Decision["verdict"], index: number): Decision => {
      const text = tokens.slice(entity.start, entity.end).join(" ");
      return {
        version: 1,
        id: `${step}.${index}`,
        step,
        time: "",
        author: "audit",
        verdict,
        text,
        ...entity,
        file,
        sentence,
      };
    };
    if (!inner) return [];
    return [
      { ...line(outer, "complete", 0), inner, blind: {} },
      ...inner.map((each, at) => line(each, "accept", at + 1)),
    ];
  });
  return { lines, unanswered: [...byKey].flatMap(([key, { inner }]) => (inner ? [] : key)), problems };
}

export function drawKey(sentence: { readonly tokens: readonly string[] }, { start, end }: Entity): string {
  return `${fingerprintOf(sentence)}-${start}-${end}`;
}
