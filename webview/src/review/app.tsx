import type { VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Focus } from "../../../server/src/protocol/reviewPanel";
import { counted } from "../../../server/src/protocol/runsPanelText";
import { Busy, Empty, Notice } from "../shared/states";
import { Button } from "../shared/toolkit";
import { AgreementView } from "./agreementView";
import { HistoryView } from "./historyView";
import { host } from "./host";
import { keyHelp, press } from "./keys";
import { Progress } from "./progress";
import { QuestionView } from "./question";
import { ReleaseView } from "./releaseView";
import { Session } from "./session";
import { TYPE_FIELD, TypeField } from "./typeChoice";

const SEARCH_FIELD = "search";

const modes: readonly { mode: NonNullable<Focus["mode"]>; label: string; about: string }[] = [
  {
    mode: "queue",
    label: "Queue",
    about: "Correct what is wrong, then press Enter. The questions that gain most come first.",
  },
  {
    mode: "cards",
    label: "Cards",
    about: "Each card shows all that seems to lie inside one entity. Correct it, then press Enter.",
  },
  {
    mode: "measure",
    label: "Measure",
    about: "Mark all that lies inside each entity. Nothing is proposed, so your answers can judge the corpus.",
  },
  {
    mode: "heldOut",
    label: "Dev and test",
    about: "Mark all that lies inside each entity. Each answer labels this one mention.",
  },
  {
    mode: "doubts",
    label: "Doubts",
    about: "These outermost labels may be wrong. Press 1 if one is right or 2 to correct it, then Enter.",
  },
];

/** Views that are no questions. */
const views = { Agreement: AgreementView, Release: ReleaseView, History: HistoryView };

export function App(): VNode {
  const [, redraw] = useState({});
  const session = useMemo(() => new Session(host.call, () => redraw({})), []);
  const [view, setView] = useState<keyof typeof views>();
  useEffect(() => {
    void session.run(() => session.resume());
    return host.listen((event) => {
      if (event.kind === "opened") setView(undefined);
      void session.run(() => (event.kind === "opened" ? session.open(event.path, event.mode) : session.load()));
    });
  }, []);
  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => handleKey(event, session, view === undefined);
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, [view]);

  const { page, status, notice, bookmark } = session;
  if (!page)
    return notice ? (
      <Empty title="There is nothing to review yet">{notice.text}</Empty>
    ) : (
      <Busy>Reading the corpus</Busy>
    );
  const look = (change: Focus): void => (setView(undefined), void session.run(() => session.look(change)));
  const mode = bookmark.focus.mode === "blind" ? "measure" : (bookmark.focus.mode ?? "queue");
  const View = view && views[view];
  return (
    <div class="review" aria-busy={session.pending > 0} onClick={leaveButton}>
      <header class="stack">
        <nav class="row">
          <h2 class="grow">{page.title}</h2>
          {modes.map((each) => (
            <button aria-pressed={!view && each.mode === mode} onClick={() => look({ mode: each.mode, search: "" })}>
              {each.label}
            </button>
          ))}
          {(Object.keys(views) as (keyof typeof views)[]).map((name) => (
            <button aria-pressed={view === name} onClick={() => setView(name)}>
              {name}
            </button>
          ))}
        </nav>
        {status && <Progress status={status} onMeasure={() => look({ mode: "measure", search: "" })} />}
        {!view && <Filters session={session} about={modes.find((each) => each.mode === mode)!.about} look={look} />}
      </header>
      <main>{View ? <View session={session} /> : <Questions session={session} />}</main>
      <footer class="stack">
        {page.unsaved.length > 0 && (
          <Notice tone="warning">
            <p>{counted(page.unsaved.length, "open file")} of the corpus must be saved, or its labels are lost.</p>
            <Button
              onClick={() =>
                void session.run(() => host.call("saveFiles", { paths: page.unsaved }).then(() => session.load()))
              }
            >
              Save
            </Button>
          </Notice>
        )}
        {!view && <TypeField session={session} />}
        <div class="row">
          <p class={`grow outcome ${notice?.tone ?? ""}`} role="status">
            {notice?.text}
          </p>
          {!view && page.questions.length > 0 && (
            <Button look="primary" onClick={() => press(session, { key: "Enter", shiftKey: false, time: Date.now() })}>
              Confirm the page
            </Button>
          )}
        </div>
        {!view && (
          <p class="keys">
            {keyHelp.map(([keys, does]) => (
              <span>
                <kbd>{keys}</kbd> {does}
              </span>
            ))}
          </p>
        )}
      </footer>
    </div>
  );
}

function Filters({
  session: { bookmark, page },
  about,
  look,
}: {
  session: Session;
  about: string;
  look: (change: Focus) => void;
}): VNode {
  const { search = "", outerType = "" } = bookmark.focus;
  return (
    <div class="row">
      <p class="muted about">{about}</p>
      <select
        aria-label="Outer type"
        value={outerType}
        onChange={({ currentTarget }) => (currentTarget.blur(), look({ outerType: currentTarget.value || undefined }))}
      >
        <option value="">Any outer type</option>
        {page!.types.map(({ name }) => (
          <option value={name}>{name}</option>
        ))}
      </select>
      <input
        key={search}
        id={SEARCH_FIELD}
        type="search"
        aria-label="Find an outer entity"
        placeholder="Find an entity"
        defaultValue={search}
        onChange={({ currentTarget }) => look({ search: currentTarget.value })}
      />
    </div>
  );
}

function Questions({ session }: { session: Session }): VNode {
  const { skipped, focus } = session.bookmark;
  const { questions, doubting } = session.page!;
  if (doubting !== undefined) return <Busy>Looking for wrong labels: {Math.floor(100 * doubting)}%</Busy>;
  if (questions.length > 0)
    return (
      <>
        {questions.map((question) => (
          <QuestionView key={question.id} question={question} session={session} />
        ))}
      </>
    );
  return (
    <Empty title={focus.search ? "No outer entity of several words matches" : "Nothing is left to ask here"}>
      {skipped.length > 0 && (
        <Button onClick={() => void session.run(() => session.askSkippedAgain())}>
          Ask the {skipped.length} skipped again
        </Button>
      )}
    </Empty>
  );
}

/** A button that kept the focus would take the next Enter for itself. */
function leaveButton({ target }: Event): void {
  (target as Element).closest<HTMLElement>("button, vscode-button")?.blur();
}

function handleKey(event: KeyboardEvent, session: Session, hasQuestions: boolean): void {
  const { key, shiftKey, target, repeat } = event;
  if (!session.page || event.ctrlKey || event.metaKey || event.altKey) return;
  if (target instanceof HTMLElement && target.matches("input, select, vscode-text-field")) {
    if (key === "Escape" || (key === "Enter" && target.id === SEARCH_FIELD)) target.blur();
    return;
  }
  // On another layout the letters are other ones, and their places the same.
  const name = /^\p{L}$/u.test(key) && !/[a-z]/i.test(key) ? event.code.replace("Key", "") : key;
  const isOnButton = target instanceof HTMLElement && target.matches("nav :focus-visible, vscode-button:focus-visible");
  if ((!hasQuestions && name.toLowerCase() !== "u") || (isOnButton && (key === "Enter" || key === " "))) return;
  const field = { "/": SEARCH_FIELD, t: TYPE_FIELD }[name.toLowerCase()];
  if (field) document.getElementById(field)?.focus();
  // A key that is held down must not confirm page after page.
  else if (!(repeat && key === "Enter") && !press(session, { key: name, shiftKey, time: Date.now() })) return;
  event.preventDefault();
}
