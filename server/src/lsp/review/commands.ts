import { UserError } from "../../base/errors";
import { parentOf } from "../../corpus/nesting";
import { sameSpan } from "../../corpus/span";
import { groupKeyOf } from "../../review/groups";
import { ANY_TYPE, describeRule, type Rule } from "../../review/rules";
import { chooseType, cursorFrom, type Command } from "../commands/arguments";
import { suggestionAt } from "../commands/decide";
import type { Cursor } from "../cursor";
import { Declined } from "../host";
import { textOf, type Mention } from "../places";
import type { Service } from "../service";
import { annotateFile } from "./annotateFile";
import { decideTogether, rulingOn, type Ruling } from "./deciding";
import { addRule } from "./rules";

const acceptAs: Command = async (service, location, reference, given) => {
  const cursor = cursorFrom(service, location);
  const mention = await suggestionAt(service, cursor, reference);
  const type = await chooseType(service, cursor, `Accept "${textOf(mention, mention.entity)}" as`, given);
  const accept: Ruling = { ...mention, entity: { ...mention.entity, type }, verdict: "accept" };
  const isRetyped = type !== mention.entity.type;
  await decideTogether(
    service,
    isRetyped
      ? [
          { ...mention, verdict: "reject" },
          { ...accept, added: true },
        ]
      : [accept],
  );
};

/** The group that the review panel would show: the same text and type inside the same type, in the whole corpus. */
function decideAllLikeThis(verdict: Ruling["verdict"]): Command {
  return async (service, location, reference) => {
    const cursor = cursorFrom(service, location);
    const mention = await suggestionAt(service, cursor, reference);
    const outer = parentOf(mention.entity, cursor.view.entitiesIn(mention));
    const key = groupKeyOf(mention.sentence.tokens, { ...mention.entity, outer });
    const { mentions } = await service.review.list(mention.file);
    service.decider.requireUnchanged(mention.file);
    const others = mentions
      .filter(({ source, suggestion }) => groupKeyOf(source.sentence.tokens, suggestion) === key)
      .filter(
        ({ source, suggestion }) => source.sentence !== mention.sentence || !sameSpan(suggestion, mention.entity),
      );
    const rulings = [{ ...mention, verdict }, ...others.map(rulingOn(verdict))];
    service.host.tell("info", await decideTogether(service, rulings, { preview: true }));
  };
}

/** Without a rule as its last argument, it offers those that would change the suggestion. */
const addRuleHere: Command = async (service, location, reference, given) => {
  const cursor = cursorFrom(service, location);
  const rule = given ?? (await chooseRule(service, cursor, await suggestionAt(service, cursor, reference)));
  service.host.tell("info", addRule(service, service.workspace.projectOf(cursor.file.textPath), rule));
};

export const reviewCommands = {
  "nestling.acceptAs": acceptAs,
  "nestling.acceptAllLikeThis": decideAllLikeThis("accept"),
  "nestling.rejectAllLikeThis": decideAllLikeThis("reject"),
  "nestling.addRule": addRuleHere,
  "nestling.annotateFile": annotateFile,
} satisfies Record<string, Command>;

async function chooseRule(service: Service, cursor: Cursor, mention: Mention): Promise<Rule> {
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
