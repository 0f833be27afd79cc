import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Entity, Excerpt, MentionView } from "../../../server/src/protocol/reviewPanel";
import { sameEntity } from "../../../server/src/protocol/spans";
import { Prose, type ProseMark } from "../shared/prose";
import { Button } from "../shared/toolkit";
import { keepFocus } from "./keys";
import { idOf } from "./verdicts";

/** A group may have thousands of mentions. Only the page with the cursor is drawn. */
export const PAGE = 25;

interface MentionListProps {
  readonly mentions: readonly MentionView[];
  readonly cursor: number;
  readonly leftOut: ReadonlySet<string>;
  /** Shown at the cursor in place of the suggestion. */
  readonly edited?: Entity;
  readonly onFocus: (index: number) => void;
  readonly onToggle: (index: number) => void;
}

export function MentionList({ mentions, cursor, leftOut, edited, onFocus, onToggle }: MentionListProps): VNode {
  const list = useRef<HTMLUListElement>(null);
  useLayoutEffect(() => list.current!.querySelector(".focused")?.scrollIntoView({ block: "nearest" }), [cursor]);
  const first = cursor - (cursor % PAGE);
  const page = mentions.slice(first, first + PAGE);
  return (
    <>
      <ul ref={list} class="mentions">
        {page.map(({ target, excerpt, score, evidence, source, disagreement }, offset) => {
          const index = first + offset;
          const isIncluded = !leftOut.has(idOf(target));
          return (
            <li
              key={idOf(target)}
              class={`${index === cursor ? "focused" : ""} ${isIncluded ? "" : "left-out"}`}
              aria-current={index === cursor}
              onClick={() => onFocus(index)}
            >
              <input
                type="checkbox"
                aria-label="Decide this mention with the group"
                tabIndex={-1}
                checked={isIncluded}
                onMouseDown={keepFocus}
                onChange={() => onToggle(index)}
              />
              <div>
                <Passage excerpt={excerpt} entity={(index === cursor && edited) || target.entity} />
                <p class="muted evidence">{[...evidence, source].join(" · ")}</p>
                {disagreement && <p class="disagreement">Disputed: {disagreement}</p>}
              </div>
              <span class="score" title="Score">
                {score.toFixed(2)}
              </span>
            </li>
          );
        })}
      </ul>
      {mentions.length > PAGE && (
        <div class="row">
          <span class="muted grow">
            {first + 1} to {first + page.length} of {mentions.length.toLocaleString("en")}
          </span>
          <Button look="quiet" disabled={first === 0} onClick={() => onFocus(first - PAGE)}>
            Previous page
          </Button>
          <Button look="quiet" disabled={first + PAGE >= mentions.length} onClick={() => onFocus(first + PAGE)}>
            Next page
          </Button>
        </div>
      )}
    </>
  );
}

/** An excerpt with its labels, and one entity marked as a suggestion unless it is among them. */
export function Passage({ excerpt, entity }: { excerpt: Excerpt; entity: Entity }): VNode {
  const { firstToken, tokens, continues, labels } = excerpt;
  const mark = ({ start, end, type }: Entity, look: ProseMark["look"]): ProseMark => ({
    start: start - firstToken,
    end: end - firstToken,
    type,
    look,
  });
  const isLabel = labels.some((label) => sameEntity(label, entity));
  const marks = [...labels.map((label) => mark(label, "labelled")), ...(isLabel ? [] : [mark(entity, "suggested")])];
  return (
    <p class="passage">
      {firstToken > 0 && "… "}
      <Prose tokens={tokens} marks={marks} />
      {continues && " …"}
    </p>
  );
}
