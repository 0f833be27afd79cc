import { UserError } from "../../base/errors";
import { outermost, parentOf } from "../../corpus/nesting";
import { ANY_TYPE, describeRule, type Rule } from "../../corpus/rules";
import { isStrictlyInside } from "../../corpus/span";
import { Declined } from "../../editing/editor";
import { changingRule } from "../../editing/steps";
import type { PlacedEntity } from "../../project/places";
import { decidingAllLike } from "../../review/allLike";
import type { Cursor } from "../cursor";
import type { Service } from "../service";
import { cursorFrom, ruling, type Command } from "./arguments";
import { suggestionAt } from "./decide";

export function decideAllLikeThis(verdict: "accept" | "reject"): Command {
  return async (service, location, reference) => {
    const cursor = cursorFrom(service, location);
    const mention = await suggestionAt(service, cursor, reference);
    const outer = outermost(cursor.view.entitiesIn(mention)).find((label) => isStrictlyInside(mention.entity, label));
    if (!outer) throw new UserError("This is for a suggestion inside an entity.", "Put the cursor on one.");
    const suggester = await service.reviews.suggesterOf(cursor.corpus).ready();
    const step = decidingAllLike(ruling(mention, verdict), outer, suggester, service.settings.threshold ?? undefined);
    await service.apply(cursor.path, step);
    service.host.tell("info", `Finished ${step.doing}.`);
  };
}

/** Without a rule as its last argument, it offers those that would change the suggestion. */
export const addRule: Command = async (service, location, reference, given) => {
  const cursor = cursorFrom(service, location);
  const rule = given ?? (await chooseRule(service, cursor, await suggestionAt(service, cursor, reference)));
  const step = changingRule(cursor.corpus.project, service.buffers, rule);
  await service.apply(cursor.path, step);
  service.host.tell("info", `Finished ${step.doing} in nestling.json.`);
};

async function chooseRule(service: Service, cursor: Cursor, mention: PlacedEntity): Promise<Rule> {
  const { type } = mention.entity;
  const outer = parentOf(mention.entity, cursor.view.entitiesIn(mention));
  if (!outer) throw new UserError("Rules are about nesting.", "Put the cursor on a suggestion inside an entity.");
  const scopes = [outer.type, ANY_TYPE];
  const others = [...cursor.corpus.types.keys()].filter((other) => other !== type);
  const rules = [
    ...scopes.map((inside): Rule => ({ type, inside, action: "drop" })),
    ...others.flatMap((to) => scopes.map((inside): Rule => ({ type, inside, action: "retype", to }))),
  ];
  const choices = rules.map((rule) => ({ label: describeRule(rule) }));
  const answer = await service.host.pick({ title: "Add a rule to nestling.json", choices });
  const rule = rules.find((rule) => describeRule(rule) === answer);
  if (!rule) throw new Declined();
  return rule;
}
