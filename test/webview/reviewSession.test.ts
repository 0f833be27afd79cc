import { expect, test, vi } from "vitest";
import { Session } from "../../webview/src/review/session";

/** A server for a large corpus, which writes a decision only when the test lets it. */
async function slowSession() {
  let keys = ["a", "b", "c", "d", "e"];
  const waiting = [];
  const undoable = [];
  const server = {
    recall: () => undefined,
    remember: () => undefined,
    queue({ first, skipped }) {
      const turn = (key) => (key === first ? -1 : skipped.indexOf(key) + 1);
      const [group, ...upcoming] = keys.toSorted((a, b) => turn(a) - turn(b)).map((key) => ({ key }));
      return { corpus: "corpus", group, upcoming, ready: upcoming.slice(0, 2) };
    },
    async decide({ verdicts: [key] }) {
      await new Promise((resolve, reject) => waiting.push({ resolve, reject }));
      keys = keys.filter((other) => other !== key);
      undoable.push(key);
      return `Accepted ${key}.`;
    },
    undo: () => (keys.push(undoable.pop()), "Undid it."),
  };
  const session = new Session(
    async (name, question) => server[name](question),
    () => {},
  );
  await session.open();
  const shown = () => session.state.queue.group.key;
  const nextWrite = () => vi.waitUntil(() => waiting.shift(), { interval: 1, timeout: 60_000 });
  return { session, shown, nextWrite, accept: () => session.decideGroup([shown()]), left: () => keys.join("") };
}

test("the next groups can be decided while the server writes, until those at hand run out", async () => {
  const { session, shown, accept, nextWrite, left } = await slowSession();
  const decisions = [accept(), accept()];
  expect([shown(), session.state.busy, left()]).toEqual(["c", false, "abcde"]);
  decisions.push(accept(), accept());
  expect([shown(), session.state.busy]).toEqual(["c", true]);

  for (let write = 0; write < 3; write++) (await nextWrite()).resolve();
  expect(await Promise.all(decisions)).toEqual([true, true, true, false]);
  expect([shown(), session.state.busy, left()]).toEqual(["d", false, "de"]);
});

test("undo waits for the decision that it takes back, and returns to its group", async () => {
  const { session, shown, accept, nextWrite, left } = await slowSession();
  const steps = [accept(), session.undo()];
  (await nextWrite()).resolve();
  await Promise.all(steps);
  expect([shown(), left()]).toEqual(["a", "bcdea"]);
});

test("a decision that fails is reported, and its group comes next without displacing the one on screen", async () => {
  const { session, shown, accept, nextWrite } = await slowSession();
  const decision = accept();
  (await nextWrite()).reject(new Error("The disk is full."));
  expect(await decision).toBe(false);
  expect(session.state.message).toEqual({ text: "The disk is full.", failed: true });
  expect([shown(), session.state.queue.ready[0].key]).toEqual(["b", "a"]);
});

test("a skip does not wait for the server either", async () => {
  const { session, shown, accept, nextWrite } = await slowSession();
  const steps = [accept(), session.skip()];
  expect([shown(), session.state.busy]).toEqual(["c", false]);
  (await nextWrite()).resolve();
  await Promise.all(steps);
  expect(session.state.queue.upcoming.map(({ key }) => key)).toEqual(["d", "e", "b"]);
});
