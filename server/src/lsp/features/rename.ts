import { basename, join } from "node:path";
import type { Range, WorkspaceEdit } from "vscode-languageserver";
import { UserError } from "../../base/errors";
import { CONFIG_NAME, renameTypeInConfig } from "../../config/config";
import { flawInType } from "../../formats/changes";
import { renameType } from "../../formats/renameType";
import { counted } from "../../formats/wording";
import type { Cursor } from "../cursor";
import type { Edits } from "../editing/bulk";
import { placesOf, type Mention } from "../places";
import type { Service } from "../service";

/** The type that Rename Symbol would rename. Editors need a range on the cursor's line, and any will do. */
export function typeToRename({ entities: [mention], location }: Cursor): { range: Range; placeholder: string } | null {
  return mention ? { range: location.range, placeholder: mention.entity.type } : null;
}

export interface Renaming {
  /** To annotation files, and to the configuration files that name the type. */
  readonly edits: Edits;
  /** The entities of that type that only the decisions file holds. */
  readonly accepted: readonly Mention[];
}

/** @throws UserError unless every file of the corpus can take the new name. */
export async function planRenaming(service: Service, cursor: Cursor, from: string, to: string): Promise<Renaming> {
  const flaw = flawInType(to);
  if (flaw) throw new UserError(flaw, "");
  const project = service.workspace.projectOf(cursor.path);
  project.requireConfig();
  const files = await service.workspace.currentFilesOf(cursor.corpus);
  const { edits, refused } = renameType(files, from, to);
  if (refused[0]) {
    const others = refused.length > 1 ? ` and ${counted(refused.length - 1, "other file")}` : "";
    throw new UserError(
      `${basename(refused[0].path)}${others} cannot take ${to}. ${refused[0].reason}`,
      "Nothing was changed.",
    );
  }

  const accepted = files.flatMap((file) => {
    const view = service.suggestionsFor(file);
    return placesOf(file).flatMap((place) =>
      (view.decided(place)?.accepted ?? []).filter(({ type }) => type === from).map((entity) => ({ ...place, entity })),
    );
  });
  // Its types and rules hold for all of the project's corpora, so they follow only where there is just one.
  const configPath = join(project.root, CONFIG_NAME);
  const isOnlyCorpus = Object.keys(project.config.corpora).length <= 1;
  const inConfig = isOnlyCorpus ? renameTypeInConfig(service.workspace.buffers.textOf(configPath), from, to) : [];
  return { edits: inConfig.length > 0 ? new Map([...edits, [configPath, inConfig]]) : edits, accepted };
}

/** Rename Symbol, where edits that the editor makes can do the whole job safely. */
export async function renameEdit(service: Service, cursor: Cursor, to: string): Promise<WorkspaceEdit | null> {
  const from = typeToRename(cursor)?.placeholder;
  if (from === undefined) return null;
  const { edits, accepted } = await planRenaming(service, cursor, from, to);
  const fragile = [...edits.keys()].find((path) => !service.delivery.editorCanSave(path));
  if (fragile === undefined && accepted.length === 0) return service.delivery.workspaceEdit(edits);
  throw new UserError(
    fragile
      ? `The editor cannot save ${basename(fragile)} unchanged.`
      : `The decisions file holds entities of type ${from}.`,
    'Use "Nestling: Rename type across the corpus", which can do this.',
  );
}
