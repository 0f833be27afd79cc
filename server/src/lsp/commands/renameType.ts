import { renamingType } from "../../editing/steps";
import { counted } from "../../formats/wording";
import { cursorFrom, type Command } from "./arguments";

export const renameType: Command = async (service, location, givenFrom, givenTo) => {
  const cursor = cursorFrom(service, location);
  await cursor.corpus.loaded;
  cursor.corpus.update();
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

  await service.workspace.currentFilesOf(cursor.corpus);
  cursor.corpus.update();
  await service.apply(cursor.path, renamingType(cursor.corpus, service.buffers, from, to));
};
