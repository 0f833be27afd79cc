import type { VNode } from "preact";
import type { Example } from "../../../server/src/protocol/questions";
import { compareEntities, overlaps, type Entity, type Span } from "../../../server/src/protocol/spans";
import { isRightToLeft } from "./keys";

/** Words on each side of the outer entity. */
const CONTEXT = 9;

interface Props {
  readonly example: Example;
  readonly inner: readonly Entity[];
  readonly colourOf: (type: string) => string | undefined;
  /** The inner entities are shown as wrong. */
  readonly struck?: boolean;
  readonly selected?: Span;
  readonly onPress?: (word: number) => void;
  readonly onDrag?: (word: number) => void;
  readonly onRemove?: (entity: Entity) => void;
}

/** An outer entity in its context. Bars under the words show what is inside, so they can wrap, nest and cross. */
export function Sentence({
  example: { tokens, outer },
  inner,
  colourOf,
  struck,
  selected,
  onPress,
  onDrag,
  onRemove,
}: Props): VNode {
  const layers = layered(inner);
  const [from, to] = [Math.max(0, outer.start - CONTEXT), outer.end + CONTEXT];
  const bar = (layer: readonly Entity[], word: number): VNode => {
    const entity = layer.find(({ start, end }) => start <= word && word < end);
    if (!entity) return <span class="bar empty-bar" />;
    return (
      <span class={`bar${word === entity.end - 1 ? " last" : ""}`} style={{ "--tone": colourOf(entity.type) }}>
        {word === entity.start && (
          <button tabIndex={-1} title={onRemove && "Remove"} disabled={!onRemove} onClick={() => onRemove?.(entity)}>
            {entity.type}
          </button>
        )}
      </span>
    );
  };
  return (
    <p class={`sentence${struck ? " struck" : ""}`} dir={isRightToLeft(tokens) ? "rtl" : "ltr"}>
      {`${from > 0 ? "… " : ""}${tokens.slice(from, outer.start).join(" ")} `}
      <span class="outer" style={{ "--outer": colourOf(outer.type) }}>
        {tokens.slice(outer.start, outer.end).map((token, offset) => {
          const word = outer.start + offset;
          return (
            <span class="column">
              <bdi
                class={`word${selected && selected.start <= word && word < selected.end ? " selected" : ""}`}
                onMouseDown={() => onPress?.(word)}
                onMouseEnter={({ buttons }) => buttons === 1 && onDrag?.(word)}
              >
                {token}
              </bdi>
              {layers.map((layer) => bar(layer, word))}
            </span>
          );
        })}
        {outer.type !== "" && <bdi class="outer-type">{outer.type}</bdi>}
      </span>
      {` ${tokens.slice(outer.end, to).join(" ")}${to < tokens.length ? " …" : ""}`}
    </p>
  );
}

/** The narrowest lie next to the words. */
function layered(entities: readonly Entity[]): Entity[][] {
  const layers: Entity[][] = [];
  for (const entity of entities.toSorted((a, b) => a.end - a.start - (b.end - b.start) || compareEntities(a, b))) {
    const free = layers.find((layer) => !layer.some((other) => overlaps(other, entity)));
    if (free) free.push(entity);
    else layers.push([entity]);
  }
  return layers;
}
