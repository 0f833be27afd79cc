import { compareEntities, type Entity } from "../../corpus/span";

/**
 * A sentence with its entities in nested brackets: `[ORG Bank of [LOC Norway]]`. A suggestion's type ends in "?".
 * Brackets cannot show entities that cross, so there the closing one names its type.
 */
export function bracketed(
  tokens: readonly string[],
  labels: readonly Entity[],
  suggested: readonly Entity[] = [],
): string {
  const entities = [...labels, ...suggested.map((entity) => ({ ...entity, type: `${entity.type}?` }))];
  const opening = entities.sort(compareEntities).reverse();
  let open: Entity[] = [];
  const words = tokens.map((token, index) => {
    let word = "";
    while (opening.at(-1)?.start === index) {
      open.push(opening.pop()!);
      word += `[${open.at(-1)!.type} `;
    }
    word += token;
    for (const entity of open.filter(({ end }) => end === index + 1).reverse()) {
      word += entity === open.at(-1) ? "]" : ` ${entity.type}]`;
      open = open.filter((other) => other !== entity);
    }
    return word;
  });
  return words.join(" ");
}
