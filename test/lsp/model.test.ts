import { expect, onTestFinished, test, vi } from "vitest";
import { UserError } from "../../server/src/base/errors";
import { ActiveModel } from "../../server/src/prediction/activeModel";
import { Predictions } from "../../server/src/prediction/predictions";
import { editorWith } from "./fakeEditor";
import { lines, columns, scriptedModel } from "./samples";

const config = { "nestling.json": JSON.stringify({ version: 1, model: "runs/first" }) };
const university = lines("Bergen B-ORG", "University I-ORG", "opened O", "in O", "Riga B-LOC", "for O", "Anna B-PER");
/** A model has little say before there are answers, and a corpus of one name gives it no support. */
const settings = { threshold: 0.05 };
const sentenceOf = (...tokens: string[]) => ({ tokens, entities: [] });

async function withModel(text: string, model = scriptedModel({ Bergen: "LOC" })) {
  const startPredictor = vi.fn(async () => model);
  const editor = await editorWith({ ...config, "a.conll": text }, { startPredictor, settings }).open("a.conll");
  return { editor, model, startPredictor };
}

test("the model of nestling.json finds what the lexicon cannot, and is named with its device", async () => {
  const { editor, startPredictor } = await withModel(university);
  await expect.poll(() => editor.suggestions("a.conll")).toEqual(["LOC: Bergen"]);
  expect(startPredictor).toHaveBeenCalledExactlyOnceWith(editor.path("runs/first"), expect.anything());
  expect(editor.statuses).toMatchObject([{ state: "loading" }, { state: "ready", name: "scripted", device: "cpu" }]);
  expect(editor.painting("a.conll").marks[0]).toMatchObject({
    kind: "suggestion",
    label: { text: expect.stringMatching(/^LOC\? [01]\.\d\d$/) },
  });
});

test("accepting, undoing and reopening call the model no more", async () => {
  const { editor, model } = await withModel(university);
  await expect.poll(() => editor.suggestions("a.conll")).toEqual(["LOC: Bergen"]);
  await editor.quickFix("a.conll", "Bergen", "Accept");
  expect(editor.suggestions("a.conll")).toEqual([]);
  editor.close("a.conll");
  await editor.open("a.conll");
  expect(editor.suggestions("a.conll")).toEqual(["LOC: Bergen"]);
  expect(model.predict).toHaveBeenCalledOnce();
});

test("the visible part is predicted first", async () => {
  const model = scriptedModel({});
  const text = Array.from({ length: 200 }, (_, index) => lines(`w${index} B-ORG`, "Inc I-ORG", "")).join("");
  const editor = editorWith({ ...config, "a.conll": text }, { startPredictor: async () => model });
  editor.service.look(editor.uri("a.conll"), [{ first: 450, last: 460 }]);
  await editor.open("a.conll");
  await expect.poll(() => model.predict.mock.calls.flatMap(([batch]) => batch).length).toBe(200);
  expect(model.predict.mock.calls[0]![0].slice(0, 4).map(([word]) => word)).toEqual(["w150", "w151", "w152", "w153"]);
});

test("a prediction for the screen is shown without the delay that others get", async () => {
  const model = scriptedModel({ Bergen: "LOC" });
  let release;
  const released = new Promise((resolve) => (release = resolve));
  const slow = { ...model, predict: vi.fn((sentences) => released.then(() => model.predict(sentences))) };
  const { editor } = await withModel(university, slow);
  await expect.poll(() => editor.suggestions("a.conll") && slow.predict.mock.calls).toHaveLength(1);

  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const paint = vi.spyOn(editor, "paint");
  release();
  await vi.advanceTimersByTimeAsync(5);
  expect(paint.mock.lastCall[0].marks[0].kind).toBe("suggestion");
});

test("an untrusted workspace loads no model until it is trusted", async () => {
  const startPredictor = vi.fn(async () => scriptedModel({}));
  const editor = await editorWith({ ...config, "a.conll": columns }, { startPredictor, trusted: false }).open(
    "a.conll",
  );
  expect(editor.suggestions("a.conll")).toEqual(["LOC: Norway"]);
  await expect(editor.service.activateModel(editor.path("runs/first"))).rejects.toThrow("untrusted");
  expect(startPredictor).not.toHaveBeenCalled();
  expect(editor.statuses).toEqual([{ state: "untrusted" }]);

  editor.service.grantTrust();
  expect(startPredictor).toHaveBeenCalledOnce();
});

test("choosing a model names it in nestling.json, and a folder that is no model changes nothing", async () => {
  const { editor, model, startPredictor } = await withModel(university);
  await expect.poll(() => editor.suggestions("a.conll")).toEqual(["LOC: Bergen"]);

  startPredictor.mockRejectedValueOnce(new UserError("notes is no model.", "Choose a run."));
  await editor.run("chooseModel", "notes");
  expect(editor.messages).toEqual(["notes is no model. Choose a run."]);
  expect(editor.onDisk("nestling.json")).toBe(config["nestling.json"]);
  expect(editor.suggestions("a.conll")).toEqual(["LOC: Bergen"]);

  startPredictor.mockResolvedValueOnce(scriptedModel({ Bergen: "PER" }, "second"));
  await editor.run("chooseModel", "runs/second");
  await expect.poll(() => editor.suggestions("a.conll")).toEqual(["PER: Bergen"]);
  expect(JSON.parse(editor.onDisk("nestling.json")).model).toBe("runs/second");
  expect(model.dispose).toHaveBeenCalledOnce();
});

test("a model that cannot be loaded says why once, and the lexicon carries on", async () => {
  const editor = await editorWith({ ...config, "a.conll": columns }).open("a.conll");
  await expect.poll(() => editor.suggestions("a.conll") && editor.statuses.at(-1)?.state).toBe("failed");
  editor.type("a.conll", "votes", "voted");
  expect(editor.suggestions("a.conll")).toEqual(["LOC: Norway"]);
  expect(editor.statuses).toMatchObject([{ state: "loading" }, { message: "This test has no model." }]);
});

test("a server that has shut down does not load its model again", async () => {
  const { editor, startPredictor } = await withModel(university);
  await expect.poll(() => editor.suggestions("a.conll")).toEqual(["LOC: Bergen"]);
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  editor.service.dispose();
  await vi.runAllTimersAsync();
  expect(startPredictor).toHaveBeenCalledOnce();
});

test("a file that could not be annotated for want of a model is not predicted once there is one", async () => {
  const model = scriptedModel({});
  const editor = await editorWith({ "a.txt": "Bergen opened.\n" }, { startPredictor: async () => model }).open("a.txt");
  await editor.run("annotateFile", editor.at("a.txt", "Bergen"));
  expect(editor.messages).toEqual([expect.stringContaining("No model is active")]);
  await editor.run("chooseModel", "run");
  expect(model.predict).not.toHaveBeenCalled();
});

test("a crashed model restarts after ever longer waits, and is given up in the end", async () => {
  vi.useFakeTimers({ now: 0 });
  onTestFinished(() => void vi.useRealTimers());
  const starts: number[] = [];
  const model = new ActiveModel(async () => {
    starts.push(Date.now());
    return { ...scriptedModel({}), predict: () => Promise.reject(new Error("The model's process died.")) };
  });
  new Predictions(model).want("test", [sentenceOf("a")]);
  model.load("run");
  await vi.runAllTimersAsync();
  expect(starts).toEqual([0, 500, 1500, 3500, 7500, 15500]);
  expect(model.status).toMatchObject({ state: "failed", message: expect.stringContaining("process died") });
});

test("the status follows a model that has moved to the CPU", async () => {
  const predictor = scriptedModel({});
  predictor.info.device = "webgpu";
  const model = new ActiveModel(async () => predictor);
  await model.replaceWith("run");
  predictor.info.device = "cpu";
  await model.predict([["a"]]);
  expect(model.status).toMatchObject({ state: "ready", device: "cpu" });
});

test("the sentences that a crash interrupted are predicted after the restart", async () => {
  const model = scriptedModel({ Bergen: "LOC" });
  model.predict.mockRejectedValueOnce(new Error("The model's process died."));
  const { editor } = await withModel(university, model);
  await expect.poll(() => editor.suggestions("a.conll"), { timeout: 30_000 }).toEqual(["LOC: Bergen"]);
  expect(editor.statuses.map(({ state }) => state)).toEqual(["loading", "ready", "restarting", "ready"]);
});

test("the cache is bounded, and drops what was used longest ago", async () => {
  const model = new ActiveModel(async () => scriptedModel({}));
  const predictions = new Predictions(model, 2);
  await model.replaceWith("run");
  const [a, b, c] = ["a", "b", "c"].map((word) => sentenceOf(word));
  predictions.want("test", [a!, b!]);
  await expect.poll(() => predictions.cached(a!)).toEqual([]);
  predictions.want("test", [c!]);
  await expect.poll(() => predictions.cached(c!)).toEqual([]);
  expect([predictions.cached(a!), predictions.cached(b!)]).toEqual([[], undefined]);
});
