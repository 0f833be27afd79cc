import { expect, test } from "vitest";
import { afterKey, startEditing } from "../../webview/src/runs/auditEditing";
import { named, sentence } from "../support/sentences";

const { tokens, entities } = sentence("at [ORG Royal Bank of New Zealand] today");
const types = ["LOC", "ORG", "PER", "PRO"];

function press(keys: string) {
  const editing = keys.split(" ").reduce(
    (editing, stroke) => {
      const key = stroke.replace("Shift+", "").replace("←", "ArrowLeft").replace("→", "ArrowRight");
      return afterKey(editing, key, stroke.startsWith("Shift+"), types) ?? editing;
    },
    startEditing({ key: "", tokens, outer: entities[0] }),
  );
  return editing.refusal ?? named(tokens, editing.inner).join(", ");
}

test.each([
  ["End Shift+← 1", "LOC New Zealand"],
  ["← ← 2", "ORG Royal"],
  ["End Shift+← l Shift+← Shift+← o", "LOC New Zealand, ORG Bank of New Zealand"],
  ["p p", "PRO Royal"],
  ["1 2", "ORG Royal"],
  ["1 1", ""],
  ["9 x", ""],
  ["End Shift+← l Shift+← o End Backspace", "ORG of New Zealand"],
  ["Shift+End 1", "That is the whole entity. Select only a part of it."],
  ["End Shift+← 1 Shift+← → Shift+← 2", "That would cross another mark. Remove that one first."],
])("%s", (keys, expected) => expect(press(keys)).toBe(expected));
