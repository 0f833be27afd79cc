import { updateConfig } from "../../config/config";
import { planExtraColumn } from "../../formats/conll/extraColumn";
import { isColumnFile } from "../../formats/conll/read";
import type { Cursor } from "../cursor";
import type { Service } from "../service";
import { cursorFrom, type Command } from "./arguments";

const nestings = [
  { label: "pipes", description: "B-ORG|B-LOC. Only the lines concerned change" },
  { label: "column", description: "A column for each layer. Adding one changes every line, once" },
  { label: "decisions", description: "In .nestling/decisions.jsonl. The corpus stays as it is" },
];

/** Sets `nesting` in nestling.json. */
export const chooseNesting: Command = async (service, location) => {
  const cursor = cursorFrom(service, location);
  const nesting = await service.host.pick({ title: "Write the inner entities of column files as", choices: nestings });
  if (nesting === undefined) return;
  updateConfig(service.workspace.projectOf(cursor.path).root, ["nesting"], nesting);
  const reread = cursorFrom(service, location);
  if (lacksInnerColumn(reread)) await addColumnTo(service, reread);
};

export const addColumn: Command = (service, location) => addColumnTo(service, cursorFrom(service, location));

/** Whether inner entities are set to go to a column that the file does not have yet. */
export function lacksInnerColumn({ file }: Cursor): boolean {
  return (
    isColumnFile(file) && file.conventions.nesting === "column" && file.conventions.layout.labelColumns.length === 1
  );
}

/** @throws Declined */
export async function addColumnTo({ decider, handEdits }: Service, { file, path }: Cursor): Promise<void> {
  const plan = planExtraColumn(file);
  decider.requireEditable(file);
  await decider.confirm(file, plan, "Add a column");
  await handEdits.edit("adding a column", path, plan.edits, path);
}
