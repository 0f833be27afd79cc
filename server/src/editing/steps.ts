/** The steps that concern a whole corpus or project. */
import { basename, join } from "node:path";
import { UserError } from "../base/errors";
import { CONFIG_NAME } from "../config/config";
import { addRuleToConfig, removeRuleFromConfig, renameTypeInConfig } from "../config/edits";
import { describeRule, ruleSchema } from "../corpus/rules";
import { flawInType } from "../formats/changes";
import type { FileSource } from "../formats/files";
import { renameType } from "../formats/renameType";
import { counted } from "../formats/wording";
import type { Corpus } from "../project/corpus";
import type { Project } from "../project/project";
import type { Step } from "./step";

/** Renames a type in every file of an up-to-date corpus, and in its decisions, so that what they taught is kept. */
export function renamingType(corpus: Corpus, files: FileSource, from: string, to: string): Step {
  const flaw = flawInType(to);
  if (flaw) throw new UserError(flaw, "");
  const { edits, refused } = renameType(corpus.files, from, to);
  if (refused[0]) {
    const others = refused.length > 1 ? ` and ${counted(refused.length - 1, "other file")}` : "";
    throw new UserError(
      `${basename(refused[0].path)}${others} cannot take ${to}. ${refused[0].reason}`,
      "Nothing was changed.",
    );
  }
  const { project, types } = corpus;
  // Its types and rules hold for all of the project's corpora, so they follow only where there is just one.
  const configPath = join(project.root, CONFIG_NAME);
  const isOnlyCorpus = Object.keys(project.config.corpora).length <= 1;
  const inConfig = isOnlyCorpus ? renameTypeInConfig(files.read(configPath)?.text ?? "", from, to) : [];
  const of = project
    .labelsOfEach(corpus.files)
    .flatMap(({ placement }) => placement.all)
    .filter((decision) =>
      [decision, ...(decision.inner ?? []), ...(decision.blind?.stood ?? [])].some(({ type }) => type === from),
    )
    .map(({ id }) => id);
  const all = inConfig.length > 0 ? new Map([...edits, [configPath, inConfig]]) : edits;
  const extent = `${counted(types.get(from) ?? 0, "entity", "entities")} in ${counted(all.size, "file")}`;
  const merging = types.has(to) ? ` ${to} is in use, so the two types become one.` : "";
  return {
    doing: `renaming ${from} to ${to}`,
    edits: all,
    lines: [{ verdict: "rename", from, to, of, ...(types.has(to) && { merged: true }) }],
    warnings: [`Rename ${from} to ${to}? That changes ${extent}.${merging}`],
  };
}

export function changingRule(project: Project, files: FileSource, given: unknown, removed = false): Step {
  const rule = ruleSchema.safeParse(given).data;
  if (!rule) throw new UserError("That is not a rule.", 'It needs a "type", an "inside" and an "action".');
  project.requireReadable();
  const path = join(project.root, CONFIG_NAME);
  const edits = (removed ? removeRuleFromConfig : addRuleToConfig)(files.read(path)?.text ?? "", rule);
  return {
    doing: `${removed ? "removing" : "adding"} the rule "${describeRule(rule)}"`,
    edits: new Map([[path, edits]]),
    lines: edits.length > 0 ? [{ verdict: "rule", rule, ...(removed && { removed }) }] : [],
  };
}
