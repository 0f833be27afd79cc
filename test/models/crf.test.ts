import fc from "fast-check";
import { expect, test } from "vitest";
import { logPartition } from "../../server/src/models/heads/crf";
import { Pass } from "../../server/src/models/pass";
import { Random } from "../../server/src/models/random";
import { tagPath, tagsFor, Viterbi } from "../../server/src/models/tagging";
import { Session } from "../../server/src/runtime/session";
import { gradients } from "../../server/src/tensor/gradients";
import { floats } from "../../server/src/tensor/values";
import { cpu, gpuTest, webGpu } from "../support/devices";
import { sentence } from "../support/sentences";

const types = ["LOC", "ORG"];
const names = tagsFor(types).map((tag) => (tag ? `${tag.prefix}-${tag.type}` : "O"));
const K = names.length;

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const normals = (random, count) => Float32Array.from({ length: count }, () => 2 * random.normal());
const allPaths = (length) =>
  length === 0 ? [[]] : allPaths(length - 1).flatMap((path) => names.map((_, tag) => [...path, tag]));
const score = (path, emit, trans) =>
  sum(path.map((tag, i) => emit[i][tag] + (i > 0 ? trans[path[i - 1] * K + tag] : 0)));
const isLegal = (path) => /^(O |U-\w+ |B-(\w+) (I-\2 )*L-\2 )*$/.test(path.map((tag) => `${names[tag]} `).join(""));

async function checkAgainstEnumeration(hardware) {
  const random = new Random("crf");
  const sentences = [3, 1, 4].map((length) => Array.from({ length }, () => normals(random, K)));
  const trans = normals(random, K * K);

  const expected = { logZ: [0], emit: [], trans: new Array(K * K).fill(0) };
  for (const emit of sentences) {
    const paths = allPaths(emit.length).map((path) => ({ path, weight: Math.exp(score(path, emit, trans)) }));
    const Z = sum(paths.map(({ weight }) => weight));
    const marginals = new Array(emit.length * K).fill(0);
    for (const { path, weight } of paths) {
      path.forEach((tag, i) => (marginals[i * K + tag] += weight / Z));
      path.slice(1).forEach((tag, i) => (expected.trans[path[i] * K + tag] += weight / Z));
    }
    expected.logZ[0] += Math.log(Z);
    expected.emit.push(...marginals);
  }

  const pass = new Pass();
  const inputs = [
    pass.floatInput("e", ["words", K], () =>
      floats(
        sentences.flat().flatMap((row) => [...row]),
        [8, K],
      ),
    ),
    pass.floatInput("t", [K, K], () => floats(trans, [K, K])),
  ];
  const logZ = logPartition(pass, ...inputs);
  const [dEmit, dTrans] = gradients(logZ, inputs);
  const outputs = new Map(Object.entries({ logZ, emit: dEmit, trans: dTrans }));
  const session = await Session.create({ inputs: pass.graphInputs, outputs }, hardware);
  const { values } = await session.run(pass.feeds({ sentences, spans: [] }));
  await session.dispose();
  for (const [name, numbers] of Object.entries(expected)) {
    expect([...values.get(name).data], name).toEqual(numbers.map((number) => expect.closeTo(number, 3)));
  }
}

test("the partition and its gradient equal the sums over all paths", () => checkAgainstEnumeration(cpu));
gpuTest("they do on WebGPU too", () => checkAgainstEnumeration(webGpu()));

test("Viterbi finds the best of the legal paths, and its entities spell that path", () => {
  const legalPaths = [0, 1, 2, 3, 4].map((length) => allPaths(length).filter(isLegal));
  const property = fc.property(fc.nat(), fc.integer({ min: 1, max: 4 }), (seed, length) => {
    const random = new Random(seed);
    const [emit, trans] = [Array.from({ length }, () => normals(random, K)), normals(random, K * K)];
    const best = legalPaths[length].reduce((a, b) => (score(b, emit, trans) > score(a, emit, trans) ? b : a));

    const viterbi = new Viterbi(types, trans);
    const entities = viterbi.entities(emit);
    expect(viterbi.bestPath(emit)).toEqual(best);
    expect(tagPath(entities, length, types)).toEqual(best);
    expect(entities.filter(({ logOdds }) => logOdds <= 0)).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("entities become BIOUL tags, and of two that cross the first is kept", () => {
  const { entities } = sentence("[ORG Bank of Norway] in [LOC Oslo]");
  const crossing = entities.toSpliced(1, 0, { start: 2, end: 4, type: "LOC" });
  expect(tagPath(crossing, 5, types).map((tag) => names[tag])).toEqual(["B-ORG", "I-ORG", "L-ORG", "O", "U-LOC"]);
});
