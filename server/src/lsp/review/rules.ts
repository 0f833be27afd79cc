import { isDeepStrictEqual } from "node:util";
import { UserError } from "../../base/errors";
import { updateConfig } from "../../config/config";
import { describeRule, ruleSchema, type Rule } from "../../review/rules";
import type { Service } from "../service";
import type { Project } from "../workspace/project";

/** Puts it first in nestling.json, so that it wins over older rules. One step to undo. */
export function addRule(service: Service, project: Project, given: unknown): string {
  const rule = ruleSchema.safeParse(given).data;
  if (!rule) throw new UserError("That is not a rule.", 'It needs a "type", an "inside" and an "action".');
  return changeRules(service, project, ["Added", "adding"], rule, (rules) => [rule, ...without(rules, rule)]);
}

export function removeRule(service: Service, project: Project, rule: Rule): string {
  return changeRules(service, project, ["Removed", "removing"], rule, (rules) => without(rules, rule));
}

function changeRules(
  service: Service,
  project: Project,
  [done, doing]: [string, string],
  rule: Rule,
  change: (rules: readonly Rule[]) => Rule[],
): string {
  project.requireConfig();
  const before = project.config.rules;
  const after = change(before);
  updateConfig(project.root, ["rules"], after);
  const subject = `the rule "${describeRule(rule)}"`;
  service.history.push(() => {
    // If the user has edited the rules since, they are as the user wants them.
    if (!isDeepStrictEqual(project.config.rules, after)) return Promise.resolve(undefined);
    updateConfig(project.root, ["rules"], before.length > 0 ? before : undefined);
    return Promise.resolve(`${doing} ${subject}`);
  });
  return `${done} ${subject} in nestling.json.`;
}

function without(rules: readonly Rule[], rule: Rule): Rule[] {
  return rules.filter((other) => !isDeepStrictEqual(other, rule));
}
