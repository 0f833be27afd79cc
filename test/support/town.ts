import { conll } from "./project";
import { sentence } from "./sentences";

const towns = ["Alta", "Bodo", "Hamar", "Larvik", "Molde", "Narvik", "Skien", "Vardo", "Mo", "Voss", "Ski", "Floro"];

/** A small nested corpus. Only its first three towns are ever labelled on their own, and no YEAR is. */
export const marked = towns.flatMap((town, index) => [
  index < 3 ? `rain in [LOC ${town}] today` : `rain on day ${index}`,
  `the [ORG University of [LOC ${town}]] opens`,
  `at the [ORG University of [LOC ${town}]] again`,
  `[ORG [LOC ${town}] Mill] closes`,
  `[PER Anna Berg${index}] sings`,
  `the [EVT [YEAR ${1990 + index}] Games] end`,
]);

const gold = new Map(marked.map(sentence).map(({ tokens, entities }) => [tokens.join(" "), entities]));
export const goldOf = (tokens: readonly string[]) => gold.get(tokens.join(" "))!;

export const flatTowns = conll(...marked.map((markup) => markup.replace(/(\[\w+ [^[\]]*)\[\w+ ([^\]]+)\]/, "$1$2")));
