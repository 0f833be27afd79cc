import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Entity, GroupSummary, GroupView, Verdict } from "../../../server/src/protocol/reviewPanel";
import { counted } from "../../../server/src/protocol/runsPanelText";
import { Key, useKeys, type Bindings } from "./keys";
import { MentionList, PAGE } from "./mentionList";
import type { Session } from "./session";
import { SpanEditor } from "./spanEditor";
import { TypePicker } from "./typePicker";
import { decided, idOf, resized, retyped, wordsOf } from "./verdicts";

type Mode =
  | { readonly kind: "deciding" | "retyping" }
  | { readonly kind: "resizing" | "adding" | "typing the addition"; readonly span: Entity };

const DECIDING: Mode = { kind: "deciding" };

export function nestingOf({ type, outerType }: GroupSummary): string {
  return outerType === "" ? `${type}, outermost` : `${type} inside ${outerType}`;
}

/** The group under review, with its keys. */
export function GroupCard({
  session,
  group,
  types,
}: {
  session: Session;
  group: GroupView;
  types: readonly string[];
}): VNode {
  const [mode, setMode] = useState(DECIDING);
  const [wanted, setCursor] = useState(0);
  const [leftOut, setLeftOut] = useState<ReadonlySet<string>>(new Set());
  const mentions = useSteadyOrder(group.mentions, (mention) => idOf(mention.target));
  const cursor = Math.max(0, Math.min(wanted, mentions.length - 1));
  const focused = mentions[cursor]!;
  const included = mentions.filter(({ target }) => !leftOut.has(idOf(target)));

  const send = (verdicts: readonly Verdict[], { stay = false } = {}): void => {
    setMode(DECIDING);
    if (verdicts.length === 0) return session.report("Every mention is left out. Press Space to include one.");
    if (stay) return void session.act(() => session.call("decide", { verdicts }), { stay });
    // What was left out is undecided, and may be the very next group.
    void session.decideGroup(verdicts).then((done) => done && setLeftOut(new Set()));
  };
  const toggle = (index: number): void => {
    const id = idOf(mentions[index]!.target);
    setLeftOut(new Set(leftOut.has(id) ? [...leftOut].filter((other) => other !== id) : [...leftOut, id]));
  };
  const move = (by: number) => (): void => setCursor(Math.max(0, Math.min(cursor + by, mentions.length - 1)));
  const firstWord = (focused.outer ?? focused.target.entity).start;
  const never = { type: group.type, inside: group.outerType, action: "drop" } as const;

  const actions: [key: string, title: string, action: () => void][] = [
    ["A", `Accept ${included.length.toLocaleString("en")}`, () => send(decided(included, "accept"))],
    ["R", `Reject ${included.length.toLocaleString("en")}`, () => send(decided(included, "reject"))],
    ["S", "Skip", () => void session.skip()],
    ["T", "Retype", () => setMode({ kind: "retyping" })],
    ["B", "Boundary", () => setMode({ kind: "resizing", span: focused.target.entity })],
    ["N", "New entity", () => setMode({ kind: "adding", span: { start: firstWord, end: firstWord + 1, type: "?" } })],
    ["O", "Open source", () => void session.call("reveal", focused.target).catch((error) => session.report(error))],
  ];
  if (group.outerType !== "") {
    const addRule = (): void => void session.act((corpus) => session.call("addRule", { corpus, rule: never }));
    actions.push(["X", `Never ${nestingOf(group)}`, addRule]);
  }
  const bindings: Bindings = {
    ...Object.fromEntries(actions.map(([key, , action]) => [key.toLowerCase(), action])),
    ...{ arrowdown: move(1), j: move(1), arrowup: move(-1), k: move(-1), pagedown: move(PAGE), pageup: move(-PAGE) },
    space: () => toggle(cursor),
    "shift+a": () => send(decided([focused], "accept"), { stay: true }),
    "shift+r": () => send(decided([focused], "reject"), { stay: true }),
  };
  useKeys(mode.kind === "deciding" ? bindings : {});

  const cancel = (): void => setMode(DECIDING);
  const tool = (): VNode => {
    switch (mode.kind) {
      case "deciding":
        return (
          <div class="row" role="toolbar" aria-label="Decide this group">
            {actions.map(([key, title, action]) => (
              <Key key={key} name={key} primary={key === "A"} onPress={action}>
                {title}
              </Key>
            ))}
          </div>
        );
      case "retyping": {
        const title = `Accept ${counted(included.length, "mention")} as`;
        const others = types.filter((type) => type !== group.type);
        return (
          <TypePicker title={title} types={others} onCancel={cancel} onPick={(type) => send(retyped(included, type))} />
        );
      }
      case "resizing":
      case "adding": {
        const verdicts = resized(included, focused, mode.span);
        const accepts = verdicts.filter(({ verdict }) => verdict === "accept").length;
        const adds = mode.kind === "adding";
        return (
          <SpanEditor
            mention={focused}
            span={mode.span}
            action={adds ? "Choose its type" : `Accept ${accepts.toLocaleString("en")}`}
            onChange={(span) => setMode({ ...mode, span })}
            onDone={() => (adds ? setMode({ ...mode, kind: "typing the addition" }) : send(verdicts))}
            onCancel={cancel}
          />
        );
      }
      case "typing the addition": {
        const add = (type: string): void =>
          send([{ ...focused.target, entity: { ...mode.span, type }, verdict: "accept", added: true }], { stay: true });
        return (
          <TypePicker title={`Add “${wordsOf(focused, mode.span)}” as`} types={types} onCancel={cancel} onPick={add} />
        );
      }
    }
  };

  return (
    <section class="group" aria-label="Group under review">
      <div class="stack head">
        <div aria-live="polite">
          <h2 dir="auto">{group.text}</h2>
          <p class="muted">
            <b>{nestingOf(group)}</b> · {counted(group.size, "mention")}
            {group.size > 1 && `, about ${Math.round(group.gain).toLocaleString("en")} expected to be right`}
          </p>
        </div>
        {tool()}
        {mentions.length > 1 && (
          <p class="muted hints">
            <kbd>↑</kbd> <kbd>↓</kbd> choose a mention · <kbd>Space</kbd> leaves it out · <kbd>Shift+A</kbd> and{" "}
            <kbd>Shift+R</kbd> decide it alone
          </p>
        )}
      </div>
      <MentionList
        mentions={mentions}
        cursor={cursor}
        leftOut={leftOut}
        edited={"span" in mode ? mode.span : undefined}
        onFocus={(index) => mode.kind === "deciding" && setCursor(index)}
        onToggle={toggle}
      />
    </section>
  );
}

/**
 * The items in the order in which they were first shown, so that re-ranking never moves one under the cursor.
 */
function useSteadyOrder<Item>(items: readonly Item[], idOf: (item: Item) => string): readonly Item[] {
  const [seen] = useState(() => ({ ids: items.map(idOf) }));
  const byId = new Map(items.map((item) => [idOf(item), item]));
  seen.ids = [...new Set([...seen.ids, ...byId.keys()])];
  return seen.ids.flatMap((id) => byId.get(id) ?? []);
}
