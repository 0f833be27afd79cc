import { expect, test } from "vitest";
import { press } from "../../webview/src/review/keys";
import { Session } from "../../webview/src/review/session";

const example = (text: string, score: number) => ({
  doc_id: "a",
  tokens: text.split(" "),
  outer: { start: 0, end: 3, type: "ORG" },
  proposed: [{ start: 0, end: 1, type: "LOC", score }],
});
const card = (id: string, text = `${id} of Oslo`) => ({
  id,
  kind: "card",
  mentions: 1,
  examples: [example(text, 0.4)],
});
const frame = {
  id: "frame",
  kind: "frame",
  pattern: "[LOC …] …",
  mentions: 3,
  examples: [0.9, 0.8, 0.2].map((score) => example(`${score} b c`, score)),
};

/** A panel over a server that answers only when the test lets it. */
async function panelWith(pages, memory = { bookmark: null }) {
  const [answers, revealed, clock] = [[], [], { now: 0 }];
  let hold = Promise.resolve();
  const handlers = {
    recall: () => memory.bookmark,
    remember: (bookmark) => void (memory.bookmark = bookmark),
    status: () => ({}),
    reveal: ({ id }) => revealed.push(id),
    page: () => ({
      corpus: "a",
      questions: pages[answers.length] ?? [],
      types: [{ name: "ORG" }, { name: "LOC" }],
      unsaved: [],
    }),
    answer: (params) => hold.then(() => (answers.push(params.answers), "Answered.")),
  };
  const session = new Session(
    async (method, params) => handlers[method](params),
    () => session.rows.forEach(({ id }) => session.seen.add(id)),
    () => clock.now,
  );
  await session.run(() => session.resume());
  const type = (...keys: string[]) => {
    clock.now += 1000;
    for (const key of keys)
      press(session, { key: key.replace("Shift+", ""), shiftKey: key.startsWith("Shift+"), time: clock.now });
    return session.run(() => {});
  };
  const stall = () => {
    let release;
    hold = new Promise((resolve) => (release = resolve));
    return release;
  };
  return { session, answers, revealed, type, stall, memory };
}

test("one key confirms a page, with a card corrected and a frame's exception", async () => {
  const { answers, type } = await panelWith([[card("Bank"), frame]]);
  await type("ArrowRight", "Delete", "ArrowRight", "Shift+ArrowRight", "2", "ArrowDown", " ", "Enter");
  expect(answers).toEqual([
    [
      { id: "Bank", answer: { inner: [{ start: 1, end: 3, type: "LOC" }] } },
      { id: "frame", answer: { accept: false, except: [1] } },
    ],
  ]);
});

test("in a right-to-left sentence the arrows follow the screen", async () => {
  const { session, type } = await panelWith([[card("a", "جامعة الملك سعود")]]);
  await type("ArrowLeft", "ArrowLeft");
  expect(session.selected).toEqual({ start: 1, end: 2 });
});

test("keys typed while it is busy take effect in order, but no Enter confirms a page that nobody saw", async () => {
  const { session, answers, type, stall } = await panelWith([[card("Bank")], [card("Port"), card("Mill")]]);
  const release = stall();
  const typed = type("Enter", "ArrowDown", " ", "Enter");
  release();
  await typed;
  expect([answers.length, session.notice.text]).toEqual([1, expect.stringContaining("not confirmed")]);
  await type("Enter");
  expect(answers[1].map(({ answer }) => answer.inner.length)).toEqual([1, 0]);
});

test("O opens the row that the keys before it chose", async () => {
  const { revealed, type } = await panelWith([[card("Bank"), card("Port")]]);
  await type("ArrowDown", "o");
  expect(revealed).toEqual(["Port"]);
});

test("only what was on screen is answered", async () => {
  const { session, answers } = await panelWith([[card("Bank"), card("Port")]]);
  session.seen.delete(session.rows[1].id);
  await session.confirm(5000);
  expect(answers[0].map(({ id }) => id)).toEqual(["Bank"]);
});

test("corrections outlive a reload", async () => {
  const first = await panelWith([[frame]]);
  await first.type(" ");
  const { answers, type, memory } = await panelWith([[frame]], first.memory);
  expect(memory.bookmark.page).toEqual(["frame"]);
  await type("Enter");
  expect(answers).toEqual([[{ id: "frame", answer: { accept: false, except: [1] } }]]);
});
