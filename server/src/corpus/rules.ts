import { z } from "zod";
import { distinctEntities, isStrictlyInside, type Entity } from "./span";

export const ANY_TYPE = "*";

const where = {
  type: z.string().min(1).describe('The type of the inner entity, or "*" for any.'),
  inside: z.string().min(1).describe('The type of an entity around it, or "*" for any.'),
};

export const ruleSchema = z.discriminatedUnion("action", [
  z.strictObject({ ...where, action: z.literal("drop") }).describe("Never suggest this nesting."),
  z
    .strictObject({ ...where, action: z.literal("retype"), to: z.string().min(1).describe("The type to give it.") })
    .describe("Suggest this nesting with another inner type."),
]);

/** An annotation guideline about nesting. It changes what is predicted or suggested, never what is labelled. */
export type Rule = z.infer<typeof ruleSchema>;

/** The post-processing of Zhu et al. (2022) for CoNLL 2003. */
export const paperRules: readonly Rule[] = [
  { type: "PER", inside: "PER", action: "drop" },
  { type: "ORG", inside: ANY_TYPE, action: "retype", to: "LOC" },
];

/** Every rule reads the entities as they stood before any edit, and the first that matches an entity decides it. */
export function applyRules<E extends Entity>(entities: readonly E[], rules: readonly Rule[]): E[] {
  return distinctEntities(entities.flatMap((entity) => underRules(entity, entities, rules) ?? []));
}

/** What becomes of one entity among those that may enclose it. */
export function underRules<E extends Entity>(
  entity: E,
  around: readonly Entity[],
  rules: readonly Rule[],
): E | undefined {
  const rule = ruleFor(entity, around, rules);
  if (!rule) return entity;
  return rule.action === "retype" ? { ...entity, type: rule.to } : undefined;
}

export function ruleFor(entity: Entity, around: readonly Entity[], rules: readonly Rule[]): Rule | undefined {
  return rules.find(
    ({ type, inside }) =>
      fits(type, entity) && around.some((outer) => fits(inside, outer) && isStrictlyInside(entity, outer)),
  );
}

/** "never PER inside PER", "ORG inside anything is LOC". */
export function describeRule(rule: Rule): string {
  const name = (type: string): string => (type === ANY_TYPE ? "anything" : type);
  const nesting = `${name(rule.type)} inside ${name(rule.inside)}`;
  return rule.action === "drop" ? `never ${nesting}` : `${nesting} is ${rule.to}`;
}

function fits(pattern: string, entity: Entity): boolean {
  return pattern === ANY_TYPE || pattern === entity.type;
}
