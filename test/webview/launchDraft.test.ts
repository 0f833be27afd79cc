import { expect, test } from "vitest";
import { firstDraft, readDraft } from "../../webview/src/runs/launchDraft";

const draft = firstDraft({
  corpora: [{ name: "news", train: ["train"], dev: ["dev"], test: [] }],
  presets: [{ name: "builtin", head: "biaffine", gamma: 0 }],
  device: "auto",
});

test("the first draft can be launched as it is", () => {
  expect(readDraft(draft).launch).toMatchObject({
    train: ["train"],
    dev: ["dev"],
    gammas: [0],
    seeds: 1,
    supervision: "flat",
  });
});

test.each([
  [{ scheme: "sampling" }, { gammas: [0.01] }],
  [
    { scheme: "full-negative", keepInner: false },
    { gammas: [1], supervision: "flat" },
  ],
  [
    { rename: "PERSON=PER, GPE = LOC", types: "PER, LOC,", devTopic: "brexit", dev: [] },
    { rename: { PERSON: "PER", GPE: "LOC" }, types: ["PER", "LOC"], devTopic: "brexit" },
  ],
  [{ devTopic: "brexit" }, { dev: ["dev"], devTopic: undefined, rename: undefined, types: undefined }],
  [{ keepInner: true }, { supervision: "keep-inner" }],
  [{ scheme: "gold" }, { gammas: [1], supervision: "gold" }],
  [
    { scheme: "sweep", gammas: "0,1e-3  .5; 1", seeds: " 3" },
    { gammas: [0, 0.001, 0.5, 1], seeds: 3 },
  ],
])("%j", (change, launch) => expect(readDraft({ ...draft, ...change }).launch).toMatchObject(launch));

test.each([
  [{ train: [] }, "train"],
  [{ scheme: "sampling", gamma: "" }, "gamma"],
  [{ scheme: "sampling", gamma: "0,01" }, "gamma"],
  [{ scheme: "sweep", gammas: "0, 2" }, "gammas"],
  [{ scheme: "sweep", gammas: "0,01" }, "gammas"],
  [{ scheme: "sweep", gammas: "0.5; 0,1" }, "gammas"],
  [{ scheme: "sweep", gammas: "0.1, 0.10" }, "gammas"],
  [{ scheme: "sweep", gammas: " " }, "gammas"],
  [{ rename: "PERSON" }, "rename"],
  [{ seeds: "0" }, "seeds"],
  [{ epochs: "1.5" }, "epochs"],
])("%j is refused at its field", (change, field) => {
  expect(readDraft({ ...draft, ...change })).toEqual({ problems: { [field]: expect.any(String) } });
});
