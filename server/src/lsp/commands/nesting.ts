import { updateConfig } from "../../config/config";
import { addingColumn } from "../../editing/writer";
import { isColumnFile } from "../../formats/conll/read";
import { cursorFrom, type Command } from "./arguments";

const nestings = [
  { label: "pipes", description: "B-ORG|B-LOC. Only the lines concerned change" },
  { label: "column", description: "A column for each layer. Adding one changes every line, once" },
  { label: "decisions", description: "With the decisions in .nestling. The corpus stays as it is" },
];

/** Sets `nesting` in nestling.json. */
export const chooseNesting: Command = async (service, location) => {
  const cursor = cursorFrom(service, location);
  const nesting = await service.host.pick({ title: "Write the inner entities of column files as", choices: nestings });
  if (nesting === undefined) return;
  updateConfig(service.workspace.projectOf(cursor.path).root, ["nesting"], nesting);
  const { file } = cursorFrom(service, location);
  if (nesting === "column" && isColumnFile(file) && file.conventions.layout.labelColumns.length === 1)
    await addColumn(service, location);
};

export const addColumn: Command = async (service, location) => {
  const { file, path } = cursorFrom(service, location);
  await service.apply(path, addingColumn([file]));
};
