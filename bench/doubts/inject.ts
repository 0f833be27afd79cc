import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { distinctEntities, overlaps, type Entity } from "../../server/src/corpus/span";
import type { SentenceInDocument } from "../../server/src/doubts/opinion";

const ERRORS_PER_LABEL = 0.04;

/** Drops, adds, retypes and resizes labels. Half of the errors recur through their document, as a person's do. */
export function withErrors(sentences: readonly SentenceInDocument[], seed: number): SentenceInDocument[] {
  const generator = xoroshiro128plus(seed);
  const random = (): number => (generator.next() >>> 0) / 2 ** 32;
  const pick = <Item>(items: readonly Item[]): Item | undefined => items[Math.floor(random() * items.length)];
  const types = sentences.flatMap(({ entities }) => entities.map(({ type }) => type));
  const habits = new Map<string, (label: Entity) => Entity[]>();
  return sentences.map((sentence) => {
    const { tokens, document, entities: labels } = sentence;
    const isFree = (entity: Entity, own?: Entity): boolean =>
      0 <= entity.start &&
      entity.start < entity.end &&
      entity.end <= tokens.length &&
      labels.every((label) => label === own || !overlaps(label, entity));
    const entities = labels.flatMap((label) => {
      const key = [document, ...tokens.slice(label.start, label.end)].join(" ");
      let mistake = habits.get(key);
      if (!mistake && random() < ERRORS_PER_LABEL) {
        const type = pick(types.filter((each) => each !== label.type)) ?? label.type;
        const [left, right] = pick([
          [-1, 0],
          [0, 1],
          [1, 0],
          [0, -1],
        ] as const)!;
        const names = tokens.flatMap((token, start) => (/^\p{Lu}/u.test(token) ? { start, end: start + 1, type } : []));
        const spurious = pick(names.filter((each) => isFree(each)));
        if (spurious && random() < 0.25) return [label, spurious];
        mistake = pick<(label: Entity) => Entity[]>([
          () => [],
          (each) => [{ ...each, type }],
          (each) => [{ ...each, start: each.start + left, end: each.end + right }],
        ])!;
        if (random() < 0.5) habits.set(key, mistake);
      }
      const wrong = mistake?.(label);
      return wrong?.every((each) => isFree(each, label)) ? wrong : [label];
    });
    return { ...sentence, entities: distinctEntities(entities) };
  });
}
