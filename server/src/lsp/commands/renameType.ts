import { groupBy } from "../../base/collections";
import { counted } from "../../formats/wording";
import { planRenaming } from "../features/rename";
import { cursorFrom, type Command } from "./arguments";

export const renameType: Command = async (service, location, givenFrom, givenTo) => {
  const cursor = cursorFrom(service, location);
  await cursor.corpus.loaded;
  const { types } = cursor.corpus;
  const here = cursor.entities[0]?.entity.type;
  const choices = [...types]
    .sort(([a], [b]) => +(b === here) - +(a === here))
    .map(([label, count]) => ({ label, description: counted(count, "entity", "entities") }));
  const from =
    typeof givenFrom === "string" ? givenFrom : await service.host.pick({ title: "Rename which type?", choices });
  if (from === undefined) return;
  const question = { title: `Rename ${from} to`, choices: [], other: "new name" };
  const to = typeof givenTo === "string" ? givenTo : await service.host.pick(question);
  if (to === undefined || to === from) return;

  const preview = await planRenaming(service, cursor, from, to);
  const extent = `${counted((types.get(from) ?? 0) + preview.accepted.length, "entity", "entities")} in ${counted(preview.edits.size, "file")}`;
  const merging = types.has(to) ? ` ${to} is in use, so the two types become one.` : "";
  if (!(await service.host.confirm(`Rename ${from} to ${to}? That changes ${extent}.${merging}`, "Rename"))) return;

  // Planned again, since files may have changed while the question was open.
  const { edits, accepted } = await planRenaming(service, cursor, from, to);
  const project = service.workspace.projectOf(cursor.path);
  const drafts = [...groupBy(accepted, ({ file }) => file)].flatMap(([file, mentions]) => {
    const placed = project.decisions.forFile(file);
    return mentions.map(({ at, entity }) => placed.draft(at, "accept", { ...entity, type: to }));
  });
  await service.bulk.apply(`renaming ${from} to ${to}`, project, edits, drafts);
};
