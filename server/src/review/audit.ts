import { appendFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { z } from "zod";
import { messageOf, UserError } from "../base/errors";
import { projectPath } from "../base/paths";
import { jsonOf, readLog } from "../base/storedJson";
import { contains, distinctEntities, isStrictlyInside, type Entity, type Span } from "../corpus/span";
import { prepareProjectFolder } from "./decisions";

const VERSION = 1;

const entitySchema = z.object({ start: z.int().min(0), end: z.int().min(1), type: z.string().min(1) });

const lineSchema = z
  .object({
    version: z.literal(VERSION),
    file: z.string(),
    tokens: z.array(z.string()),
    outer: entitySchema,
    inner: z.array(entitySchema).optional(),
  })
  .refine(({ tokens, outer, inner }) => outer.end <= tokens.length && allInside(inner ?? [], outer));

/** An outer entity that was drawn for the audit. It carries its sentence, so it outlives edits to the corpus. */
export interface AuditItem {
  /** The file that held its text when it was drawn. */
  readonly path: string;
  readonly tokens: readonly string[];
  readonly outer: Entity;
  /** Every entity inside it. Undefined until the user has answered. */
  readonly inner?: readonly Entity[];
}

/**
 * A project's `.nestling/audit.jsonl`, as it stood when this was constructed. Lines are only appended, so that git can
 * merge them: an item keeps the place of its first line and the answer of its last.
 */
export class Audit {
  readonly path: string;
  /** The numbers of the lines that could not be read. They stay in the file. */
  readonly damagedLines: number[] = [];
  private readonly byKey = new Map<string, AuditItem>();
  private readonly bySentence = new Map<string, Entity[]>();
  private endsMidLine: boolean;

  /** @throws UserError when the file is unreadable or from a newer version. */
  constructor(private readonly root: string) {
    this.path = join(root, ".nestling", "audit.jsonl");
    const text = readLog(this.path);
    this.endsMidLine = text !== "" && !text.endsWith("\n");
    text.split("\n").forEach((line, index) => this.parse(line.trim(), index + 1));
  }

  get problems(): { line: number; message: string }[] {
    const message = "This line is no audit item, and is skipped. Remove it, or restore it from git.";
    return this.damagedLines.map((line) => ({ line, message }));
  }

  /** In the order of their drawing, so the first so many are a random sample too. */
  get items(): AuditItem[] {
    return [...this.byKey.values()];
  }

  /** The drawn outer entities of a sentence, answered or not. Every copy of the sentence has them. */
  outersIn(tokens: readonly string[]): readonly Entity[] {
    return this.bySentence.size === 0 ? [] : (this.bySentence.get(JSON.stringify(tokens)) ?? []);
  }

  /** Whether the span is a drawn outer entity or lies inside one. Training and ranking must leave it alone. */
  covers(tokens: readonly string[], span: Span): boolean {
    return this.outersIn(tokens).some((outer) => contains(outer, span));
  }

  /** Adds newly drawn items, or answers. */
  record(items: readonly AuditItem[]): void {
    if (items.some(({ inner = [], outer }) => !allInside(inner, outer))) {
      throw new UserError("An inner entity must lie strictly inside the audited one.", "Mark fewer words.");
    }
    const lines = items.map(({ path, tokens, outer, inner }) => {
      const file = projectPath(this.root, path);
      return `${JSON.stringify({ version: VERSION, file, tokens, outer, inner: inner && distinctEntities(inner) })}\n`;
    });
    try {
      prepareProjectFolder(this.root);
      appendFileSync(this.path, (this.endsMidLine ? "\n" : "") + lines.join(""));
    } catch (error) {
      throw new UserError(`Cannot write ${this.path}: ${messageOf(error)}.`, "Make it writable and try again.");
    }
    this.endsMidLine = false;
    for (const item of items) this.add(item);
  }

  private add(item: AuditItem): void {
    const earlier = this.byKey.get(auditKey(item));
    this.byKey.set(auditKey(item), { ...item, inner: item.inner ? distinctEntities(item.inner) : earlier?.inner });
    if (!earlier) this.bySentence.set(JSON.stringify(item.tokens), [...this.outersIn(item.tokens), item.outer]);
  }

  private parse(line: string, lineNumber: number): void {
    if (line === "") return;
    const json = jsonOf(line);
    if (z.object({ version: z.number().gt(VERSION) }).safeParse(json).success) {
      throw new UserError(`${this.path} was written by a newer Nestling.`, "Update Nestling to use this audit.");
    }
    const parsed = lineSchema.safeParse(json);
    if (!parsed.success) return void this.damagedLines.push(lineNumber);
    const { file, tokens, outer, inner } = parsed.data;
    this.add({ path: resolve(this.root, file), tokens, outer, inner });
  }
}

/** One span of one sentence is one item, whatever its types and however often the sentence occurs. */
export function auditKey({ tokens, outer }: Pick<AuditItem, "tokens" | "outer">): string {
  return JSON.stringify([outer.start, outer.end, tokens]);
}

function allInside(inner: readonly Span[], outer: Span): boolean {
  return inner.every((span) => span.start < span.end && isStrictlyInside(span, outer));
}
