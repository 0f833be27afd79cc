import type { ComponentChildren, VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Question } from "../../../server/src/protocol/questions";
import { counted } from "../../../server/src/protocol/runsPanelText";
import { innerOf, isCard, isPattern, isRight, rowsOf, type Row } from "./rows";
import { Sentence } from "./sentence";
import type { Session } from "./session";
import { TypeChoice } from "./typeChoice";

const titles = {
  card: "Card",
  blind: "Blind card",
  group: "Group",
  frame: "Frame",
  dispute: "Dispute",
  doubt: "Doubt",
};

export function QuestionView({ question, session }: { question: Question; session: Session }): VNode {
  const { kind, pattern, mentions, examples } = question;
  return (
    <section class={`question ${kind}`} aria-label={titles[kind]}>
      <header>
        <b>{titles[kind]}</b>
        <span>{counted(mentions, "mention")}</span>
      </header>
      <div class="rows">
        {pattern !== undefined && (
          <p class="pattern">
            <code dir="auto">{pattern}</code> inside {examples[0]!.outer.type}
          </p>
        )}
        {rowsOf(question).map((row) => (
          <RowView key={row.id} row={row} session={session} />
        ))}
      </div>
    </section>
  );
}

function RowView({ row, session }: { row: Row; session: Session }): VNode {
  const { question, example } = row;
  const { corrections } = session.bookmark;
  const index = session.rows.findIndex(({ id }) => id === row.id);
  const isCurrent = index === session.rowIndex;
  const colourOf = (type: string): string | undefined => session.page?.types.find(({ name }) => name === type)?.colour;
  const act = (action: () => void): void => void session.run(action);
  const frame = (content: ComponentChildren): VNode => (
    <Watched
      id={row.id}
      session={session}
      isCurrent={isCurrent}
      onPress={() => isCurrent || act(() => session.moveTo(index))}
    >
      {content}
    </Watched>
  );

  if (isPattern(question)) {
    const isYes = isRight(row, corrections);
    return frame(
      <>
        <button
          class={`verdict ${isYes ? "yes" : "no"}`}
          role="switch"
          aria-checked={isYes}
          tabIndex={-1}
          onClick={() => act(() => session.correct(row, !isYes))}
        >
          {isYes ? "✓ yes" : "✗ no"}
        </button>
        <Sentence example={example} inner={example.proposed} struck={!isYes} colourOf={colourOf} />
      </>,
    );
  }
  if (!isCard(question)) {
    const sides = question.sides!.map(({ authors, inner }, side) => (
      <div class="side">
        <button
          class={`verdict ${corrections[row.id] === side ? "yes" : ""}`}
          tabIndex={-1}
          onClick={() => act(() => session.correct(row, side))}
        >
          <kbd>{side + 1}</kbd> {question.kind === "doubt" ? ["It is right", "Correct it"][side] : authors.join(", ")}
        </button>
        <Sentence example={example} inner={inner} colourOf={colourOf} />
      </div>
    ));
    return frame(
      <div class="grow">
        {sides}
        {question.evidence?.map((line) => (
          <p class="muted" dir="auto">
            {line}
          </p>
        ))}
      </div>,
    );
  }
  const inner = innerOf(row, corrections);
  return frame(
    <div class="grow">
      <Sentence
        example={example}
        inner={inner}
        colourOf={colourOf}
        selected={isCurrent ? session.selected : undefined}
        onPress={(word) => act(() => session.moveTo(index, { anchor: word, focus: word }))}
        onDrag={(word) =>
          act(
            () =>
              session.selection &&
              session.rowIndex === index &&
              session.moveTo(index, { ...session.selection, focus: word }),
          )
        }
        onRemove={(entity) =>
          act(() =>
            session.correct(
              row,
              inner.filter((other) => other !== entity),
            ),
          )
        }
      />
      {isCurrent && session.selected && <TypeChoice session={session} />}
    </div>,
  );
}

interface WatchedProps {
  readonly id: string;
  readonly session: Session;
  readonly isCurrent: boolean;
  readonly onPress: () => void;
  readonly children: ComponentChildren;
}

/** A row that tells the session when it has been on screen, and scrolls there when it is the current one. */
function Watched({ id, session, isCurrent, onPress, children }: WatchedProps): VNode {
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const note = ([entry]: IntersectionObserverEntry[]): void =>
      void (entry!.intersectionRatio >= 0.7 && session.seen.add(id));
    const observer = new IntersectionObserver(note, { threshold: 0.7 });
    observer.observe(element.current!);
    return () => observer.disconnect();
  }, [id]);
  useEffect(() => void (isCurrent && element.current!.scrollIntoView({ block: "nearest" })), [isCurrent]);
  return (
    <div
      ref={element}
      class={`example${isCurrent ? " current" : ""}`}
      aria-current={isCurrent}
      onMouseDownCapture={onPress}
    >
      {children}
    </div>
  );
}
