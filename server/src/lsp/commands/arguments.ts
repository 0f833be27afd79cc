import { basename } from "node:path";
import { Location } from "vscode-languageserver";
import { z } from "zod";
import { UserError } from "../../base/errors";
import { fingerprintOf } from "../../corpus/fingerprint";
import { Declined } from "../../editing/editor";
import type { Ruling } from "../../editing/step";
import type { AnnotatedFile } from "../../formats/annotatedFile";
import type { Entity } from "../../corpus/span";
import { Cursor } from "../cursor";
import { nameOf, placeAt, type PlacedEntity } from "../../project/places";
import type { Service } from "../service";

/** Most commands take the selection as a `Location` first. What follows it spares them a question. */
export type Command = (service: Service, ...args: unknown[]) => Promise<void> | void;

const referenceSchema = z.object({
  at: z.object({ documentIndex: z.int(), sentenceIndex: z.int() }),
  content: z.string(),
  entity: z.object({ start: z.int(), end: z.int(), type: z.string() }),
});

/** Names a mention in a command's arguments, in a way that cannot be taken for another after the text has changed. */
export function referenceTo({
  at,
  sentence,
  entity: { start, end, type },
}: PlacedEntity): z.infer<typeof referenceSchema> {
  return { at, content: fingerprintOf(sentence), entity: { start, end, type } };
}

export function mentionFrom({ file }: Cursor, reference: unknown): PlacedEntity {
  const named = referenceSchema.safeParse(reference).data;
  const place = named && placeAt(file, named.at);
  if (named && place && fingerprintOf(place.sentence) === named.content) return { ...place, entity: named.entity };
  throw new UserError("The text has changed since this was offered, so nothing was done.", "Try again.");
}

export function cursorFrom(service: Service, location: unknown): Cursor {
  const cursor = Location.is(location) ? Cursor.at(service, location) : undefined;
  if (cursor) return cursor;
  throw new UserError("This works in an annotated file.", "Open a column file, or the text of a BRAT or BSNLP pair.");
}

/** Asks only if there are several. */
export async function chooseMention<E extends Entity>(
  service: Service,
  mentions: readonly PlacedEntity<E>[],
  what: "entity" | "suggestion",
): Promise<PlacedEntity<E>> {
  const [first, second] = mentions;
  if (!first) throw new UserError(`There is no ${what} here.`, "Put the cursor on one.");
  if (!second) return first;
  const names = mentions.map(nameOf);
  const labels = names.map((name, index) => (names.indexOf(name) === index ? name : `${name} (${index + 1})`));
  const answer = await service.host.pick({ title: `Which ${what}?`, choices: labels.map((label) => ({ label })) });
  if (answer === undefined) throw new Declined();
  requireUnchanged(service, first.file);
  return mentions[labels.indexOf(answer)]!;
}

/** The type given as an argument, or else one of the corpus's or a new one, from the user. */
export async function chooseType(service: Service, cursor: Cursor, title: string, given: unknown): Promise<string> {
  if (typeof given === "string") return given;
  const counts = cursor.corpus.types;
  const choices = [...new Set([...counts.keys(), ...cursor.file.declaredTypes.keys()])].map((label) => ({
    label,
    description: `${(counts.get(label) ?? 0).toLocaleString("en-US")} in this corpus`,
  }));
  const type = await service.host.pick({ title, choices, other: "new type" });
  if (type === undefined) throw new Declined();
  requireUnchanged(service, cursor.file);
  return type;
}

export function ruling({ file, at, sentence, entity }: PlacedEntity, verdict: "accept" | "reject"): Ruling {
  return { path: file.textPath, at, tokens: sentence.tokens, entity, verdict };
}

/** For after a question, during which the user or git may have changed the file. */
export function requireUnchanged({ workspace }: Service, file: AnnotatedFile): void {
  if (workspace.fileAt(file.textPath) === file) return;
  throw new UserError(`${basename(file.annotationPath)} changed meanwhile, so it was left alone.`, "Try again.");
}
