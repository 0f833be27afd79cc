import { expect, test } from "vitest";
import { applyRules, describeRule, paperRules, ruleSchema, type Rule } from "../../server/src/corpus/rules";
import { named, sentence } from "../support/sentences";

function after(markup: string, rules: readonly Rule[]) {
  const { tokens, entities } = sentence(markup);
  return named(tokens, applyRules(entities, rules));
}

test("the paper's rules drop a person in a person and make an inner organisation a place", () => {
  expect(after("[PER Ada [PER Byrne]] of [ORG [ORG Leeds] United] and [ORG Leeds]", paperRules)).toEqual([
    "PER Ada Byrne",
    "ORG Leeds United",
    "LOC Leeds",
    "ORG Leeds",
  ]);
});

test("rules read the entities as they stood before any edit", () => {
  const rules: Rule[] = [
    { type: "B", inside: "A", action: "drop" },
    { type: "*", inside: "B", action: "retype", to: "D" },
  ];
  expect(after("[A x [B y [C z]]]", rules)).toEqual(["A x y z", "D z"]);
});

test("rules read as guidelines", () => {
  expect(paperRules.map(describeRule)).toEqual(["never PER inside PER", "ORG inside anything is LOC"]);
});

test("a retyping rule needs its new type", () => {
  expect(ruleSchema.safeParse({ type: "ORG", inside: "*", action: "retype" }).success).toBe(false);
});
