import { expect, test } from "vitest";
import { analyse, detail } from "../../server/src/report/analysis";
import { pearson } from "../../server/src/report/statistics";
import { buildStudy } from "../../server/src/report/study";
import { Lexicon } from "../../server/src/ranking/lexicon";
import { paperRules } from "../../server/src/corpus/rules";
import { sentence } from "../support/sentences";

const NESTED = "[PER Ada Byrne] joined [ORG [LOC Oslo] Bank of [LOC New Zealand]]";
const FLAT = "[PER Ada Byrne] joined [ORG Oslo Bank of New Zealand]";
const ONE = "[PER Ada Byrne] joined [ORG [LOC Oslo] Bank of New Zealand]";
const EAGER = "[PER Ada [PER Byrne]] joined [ORG [LOC Oslo] Bank of [LOC New Zealand]]";

/** Each run is what it predicts, at probability 0.75, and its settings. */
function studyOf(labels: string, runs: [string, object][], answers = []) {
  const { tokens, entities: gold } = sentence(labels);
  const analysed = runs.map(([predicted, changes], index) => {
    const candidates = sentence(predicted).entities.map((entity) => ({
      ...entity,
      probability: 0.75,
      logOdds: Math.log(3),
    }));
    const output = {
      decoding: "paper",
      decode: (_, all, threshold = 0.5) => all.filter(({ probability }) => probability > threshold),
      lexicon: Lexicon.from([]),
      scored: [{ path: "test", documentId: "d", sentenceIndex: 0, tokens, gold, candidates }],
      audited: answers.map(() => ({ tokens, outer: gold[1], candidates })),
    };
    const settings = {
      train: ["train"],
      dev: [],
      test: ["test"],
      preset: "builtin",
      head: "biaffine",
      supervision: "flat",
      gamma: 0,
      seed: 1,
      ...changes,
    };
    const run = {
      name: `run${index}`,
      directory: `/run${index}`,
      created: String(index),
      settings,
      events: changes.events ?? [],
      metrics: { split: "dev", ...changes.metrics },
    };
    return { ...run, output, analysis: analyse(output, paperRules) };
  });
  return buildStudy(analysed, answers, "paper", async (run) => detail(run.output));
}

test("seeds give a mean and a sample deviation", async () => {
  const { configurations } = await studyOf(NESTED, [
    [NESTED, { seed: 1 }],
    [ONE, { seed: 2 }],
  ]);
  expect(configurations).toHaveLength(1);
  expect(configurations[0].scores.within).toMatchObject({
    recall: { value: 0.75, deviation: Math.sqrt(0.125) },
    correct: 1.5,
    gold: 2,
  });
});

test("a seed that was run again is no second seed", async () => {
  const { configurations } = await studyOf(NESTED, [
    [NESTED, {}],
    [ONE, {}],
  ]);
  expect(configurations.map(({ label }) => label)).toEqual(["γ = 0 (run0)", "γ = 0 (run1)"]);
});

test("a sweep is ordered by γ, marks its best, and leaves out other set-ups and Gold Supervision", async () => {
  const study = await studyOf(NESTED, [
    [FLAT, { gamma: 1 }],
    [EAGER, { gamma: 0 }],
    [ONE, { gamma: 0.1 }],
    [ONE, { gamma: 0.005 }],
    [ONE, { gamma: 0.5, head: "spert" }],
    [NESTED, { gamma: 1, supervision: "gold" }],
  ]);
  expect(study.sweeps).toHaveLength(1);
  expect(study.sweeps[0].points.map(({ gamma, within }) => [gamma, within.recall.value])).toEqual([
    [0, 1],
    [0.005, 0.5],
    [0.1, 0.5],
    [1, 0],
  ]);
  expect(study.sweeps[0].bestGamma).toBe(0);
  expect(study.configurations[study.featured].label).toBe("biaffine, γ = 0");
  expect(study.schemes.map((index) => study.configurations[index].label)).toEqual([
    "biaffine, γ = 0",
    "biaffine, γ = 0.005",
    "biaffine, γ = 1",
    "biaffine, Gold Supervision",
    "spert, γ = 0.5",
  ]);
  expect(study.types.rows.map(({ type, f1, goldF1 }) => [type, f1?.value, goldF1?.value])).toEqual([
    ["LOC", 1, 1],
    ["ORG", undefined, undefined],
    ["PER", undefined, undefined],
  ]);
  expect(study.projected.map(({ name }) => name)).toEqual(["run1", "run5"]);
});

test("γ is chosen on dev, never on test, and not at all where dev has no inner labels", async () => {
  const onDev = (f1, gold = 5) => ({ split: "test", dev: { paper: { within: { f1, gold } } } });
  const bestOf = async (first, second) =>
    (
      await studyOf(NESTED, [
        [NESTED, { gamma: 0, metrics: first }],
        [ONE, { gamma: 1, metrics: second }],
      ])
    ).sweeps[0].bestGamma;
  expect([await bestOf(onDev(0.2), onDev(0.4)), await bestOf(onDev(0, 0), onDev(0, 0))]).toEqual([1, undefined]);
});

test("a run that stored no within score on dev does not win by its out score", async () => {
  const run = (gamma, seed, devF1, within) => [
    NESTED,
    {
      gamma,
      seed,
      events: [{ kind: "epoch", devF1 }],
      metrics: { split: "test", dev: within && { paper: { within: { f1: within, gold: 5 } } } },
    },
  ];
  const featuredOf = async (...runs) => {
    const { configurations, featured } = await studyOf(NESTED, runs);
    return configurations[featured].gamma;
  };
  expect(await featuredOf(run(0, 1, 0.8, 0.4), run(1, 1, 0.7))).toBe(0);
  expect(await featuredOf(run(0, 1, 0.7, 0.4), run(1, 1, 0.8), run(1, 2, 0.8, 0.2))).toBe(0);
});

test("post-processing removes a surname inside a name", async () => {
  const [{ scores, postProcessed }] = (await studyOf(NESTED, [[EAGER, {}]])).configurations;
  expect([scores.within.f1.value, postProcessed.within.f1.value]).toEqual([0.8, 1]);
});

test("the threshold curve drops a prediction once the threshold passes it", async () => {
  const { thresholds } = await studyOf(NESTED, [[NESTED, {}]]);
  expect(thresholds.filter(({ within }) => within.recall.value === 1).at(-1).threshold).toBe(0.7);
  expect(thresholds.at(-1).within.predicted).toBe(0);
});

test("flat labels give no within and no overall figure anywhere", async () => {
  const study = await studyOf(FLAT, [
    [NESTED, {}],
    [FLAT, { gamma: 1 }],
  ]);
  expect(study).toMatchObject({ basis: "none", sweeps: [], thresholds: [], errors: { groups: [] } });
  expect(JSON.parse(JSON.stringify(study.configurations.map(({ scores }) => scores))).map(Object.keys)).toEqual([
    ["out"],
    ["out"],
  ]);
});

test("an audit estimates every γ once it has enough answers", async () => {
  const inner = sentence(NESTED).entities.slice(2);
  const runs: [string, object][] = [
    [EAGER, {}],
    [ONE, { gamma: 1 }],
  ];
  expect((await studyOf(FLAT, runs, Array(19).fill({ inner, weight: 1, isHeldOut: true }))).basis).toBe("none");

  const study = await studyOf(FLAT, runs, Array(20).fill({ inner, weight: 1, isHeldOut: true }));
  expect(study).toMatchObject({ basis: "audit", audit: { answered: 20, fromTraining: 0 } });
  expect(study.sweeps[0].points.map(({ within }) => [within.precision.value, within.recall.value])).toEqual([
    [1, 1],
    [1, 0.5],
  ]);
  expect(study.sweeps[0].points[0].within.f1.interval[0]).toBeLessThan(1);
});

test("the correlation is the paper's for its table of types", () => {
  expect(
    pearson([
      [22.9, 33],
      [51, 65.3],
      [17.9, 28.3],
      [28.1, 11.6],
    ]),
  ).toBeCloseTo(0.788, 2);
  expect(
    pearson([
      [1, 2],
      [3, 5],
    ]),
  ).toBeUndefined();
});
