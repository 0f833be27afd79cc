import { quote } from "../../formats/wording";
import type { Suggestion } from "../../review/ranking";
import { describeRule, type Rule } from "../../review/rules";
import { textOf, type Mention } from "../places";
import type { reviewCommands } from "./commands";

interface Offer {
  readonly title: string;
  readonly name: keyof typeof reviewCommands;
  /** What follows the location and the mention among the command's arguments. */
  readonly more?: readonly unknown[];
}

/** The quick fixes that go beyond accepting or rejecting one suggestion as it stands. */
export function reviewOffers(mention: Mention<Suggestion>): Offer[] {
  const { type, outer } = mention.entity;
  const text = quote(textOf(mention, mention.entity));
  const offers: Offer[] = [
    { title: `Accept ${text} as another type…`, name: "nestling.acceptAs" },
    { title: `Accept all mentions like ${text}…`, name: "nestling.acceptAllLikeThis" },
    { title: `Reject all mentions like ${text}…`, name: "nestling.rejectAllLikeThis" },
  ];
  if (!outer) return offers;
  const never: Rule = { type, inside: outer.type, action: "drop" };
  return [
    ...offers,
    { title: `Reject by rule: ${describeRule(never)}`, name: "nestling.addRule", more: [never] },
    { title: `Reject or retype ${type} by another rule…`, name: "nestling.addRule" },
  ];
}
