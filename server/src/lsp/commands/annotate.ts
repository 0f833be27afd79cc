import { UserError } from "../../base/errors";
import type { TextRange } from "../../corpus/document";
import { sameEntity, sameSpan, type Entity, type Span } from "../../corpus/span";
import { rangeOf } from "../../formats/prose";
import type { Cursor } from "../cursor";
import { nameOf, textOf, type PlacedEntity, type Place } from "../../project/places";
import type { Service } from "../service";
import { chooseMention, chooseType, cursorFrom, ruling, type Command } from "./arguments";
import { acceptMention } from "./decide";

export const annotate: Command = async (service, location, givenType) => {
  const cursor = cursorFrom(service, location);
  const exact = partOfWords(cursor);
  if (exact) {
    const type = await chooseType(service, cursor, `Annotate "${cursor.text.slice(exact)}" as`, givenType);
    const edits = new Map([[cursor.file.annotationPath, cursor.file.planRange!(exact, type).edits]]);
    return void (await service.apply(cursor.path, { doing: `annotating ${type}`, edits }));
  }
  const place = selectedTokens(cursor);
  const type = await chooseType(service, cursor, `Annotate "${textOf(place, place.span)}" as`, givenType);
  const mention = { ...place, entity: { ...place.span, type } };
  if (cursor.view.entitiesIn(place).some((entity) => sameEntity(entity, mention.entity))) {
    return service.host.tell("info", `${nameOf(mention)} is already annotated.`);
  }
  const reason = await acceptMention(service, mention);
  if (reason) service.host.tell("info", `${reason} It is kept with the decisions in .nestling.`);
};

export const retype: Command = async (service, location, givenType) => {
  const cursor = cursorFrom(service, location);
  const mention = await chooseMention(service, cursor.entities, "entity");
  const { start, end } = mention.entity;
  const type = await chooseType(service, cursor, `Change the type of ${nameOf(mention)} to`, givenType);
  if (type !== mention.entity.type) await replace(service, mention, { start, end, type });
};

/** The selection says where the entity should now begin and end. */
export const resize: Command = async (service, location) => {
  const cursor = cursorFrom(service, location);
  const exact = partOfWords(cursor);
  if (exact) {
    const resized = await chooseMention(service, cursor.entities, "entity");
    const { edits } = cursor.file.planRange!(exact, resized.entity.type, resized);
    const step = { doing: `changing ${nameOf(resized)}`, edits: new Map([[cursor.file.annotationPath, edits]]) };
    return void (await service.apply(cursor.path, step));
  }
  const { span } = selectedTokens(cursor);
  const others = cursor.entities.filter(({ entity }) => !sameSpan(entity, span));
  if (others.length === 0) {
    throw new UserError("The selection overlaps no entity of another size.", "Select the words that it should cover.");
  }
  const mention = await chooseMention(service, others, "entity");
  await replace(service, mention, { ...span, type: mention.entity.type });
};

export const deleteEntity: Command = async (service, location) => {
  const cursor = cursorFrom(service, location);
  await replace(service, await chooseMention(service, cursor.entities, "entity"));
};

/** A problem's fix that cannot be a plain edit, because it changes another file or one that the editor cannot save. */
export const applyFix: Command = async (service, location, title) => {
  const cursor = cursorFrom(service, location);
  const fix = cursor.problems.flatMap(({ fixes }) => fixes).find((offered) => offered.title === title);
  if (!fix) throw new UserError("The file has changed since this fix was offered, so nothing was done.", "Try again.");
  await service.apply(cursor.path, { doing: `the fix "${fix.title}"`, edits: new Map([[fix.path, fix.edits]]) });
};

/** Retypes or resizes a label or, without `by`, deletes it. */
async function replace(service: Service, mention: PlacedEntity, by?: Entity): Promise<void> {
  const rulings = [ruling(mention, "reject"), ...(by ? [ruling({ ...mention, entity: by }, "accept")] : [])];
  await service.apply(mention.file.textPath, { doing: `${by ? "changing" : "deleting"} ${nameOf(mention)}`, rulings });
}

function selectedTokens({ tokens: [place, another] }: Cursor): Place & { span: Span } {
  if (!place) throw new UserError("No words are selected.", "Select them in the text.");
  if (another) throw new UserError("An entity cannot run from one sentence into the next.", "Select fewer words.");
  return place;
}

/** The selection without its outer white space, if it is other than whole tokens and the format can hold that. */
function partOfWords({ file, text, range, tokens: [place, another] }: Cursor): TextRange | undefined {
  const selected = text.slice(range);
  const from = range.to - selected.trimStart().length;
  const to = range.from + selected.trimEnd().length;
  if (!file.planRange || !place || from >= to) return undefined;
  const whole = rangeOf(place.sentence, place.span);
  return another || whole.from !== from || whole.to !== to ? { from, to } : undefined;
}
