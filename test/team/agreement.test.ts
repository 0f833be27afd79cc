import { expect, test } from "vitest";
import { scoreAgreement } from "../../server/src/scoring/agreement";
import { nestling } from "../support/cli";
import { folderWith } from "../support/folder";
import { conll } from "../support/project";

/** How many spans got each pair of values. "-" is no entity. */
function reads(table: Record<string, number>) {
  const marked = (type: string) => (type === "-" ? [] : [{ start: 0, end: 1, type }]);
  return Object.entries(table).flatMap(([[first, second], count]) =>
    first + second === "--"
      ? [{ first: [], second: [], candidates: count }]
      : Array(count).fill({ first: marked(first), second: marked(second), candidates: 1 }),
  );
}

// From krippendorff.alpha(level_of_measurement="nominal") in the Python package krippendorff 0.9.0.
test.each([
  [{ AA: 7, BB: 3, AB: 2, "A-": 3, "-B": 1, "--": 84 }, 0.7605775015039102],
  [{ AA: 1, "A-": 4, "-A": 4, "--": 1 }, -0.52],
  [{ AA: 20, BB: 5, CC: 1, CA: 1, "--": 2 }, 0.926829268292683],
])("α equals the reference library's for %j", (table, alpha) => {
  expect(scoreAgreement(reads(table)).alpha).toBeCloseTo(alpha, 12);
});

test("the interval narrows with more cards, and perfect agreement on a few proves little", () => {
  const [few, many] = [1, 100].map((scale) => scoreAgreement(reads({ AA: 8 * scale, "A-": 2 * scale })));
  expect(few.f1).toBeCloseTo(16 / 18);
  expect(few.interval.low).toBeLessThan(0.7);
  expect(many.interval.low).toBeGreaterThan(0.86);
  expect(many.interval.high).toBeGreaterThan(many.f1);
  expect(scoreAgreement(reads({ AA: 3 })).interval.low).toBeLessThan(0.7);
  expect(scoreAgreement(reads({ "--": 5 })).alpha).toBeNull();
});

const flat = {
  "a.conll": conll("[ORG Bank of Norway] in [LOC Oslo]", "[PER Ida] saw [LOC Molde] and Alta"),
  "b.conll": conll("[ORG Bank of] Norway in [LOC Oslo]", "Ida saw [ORG Molde] and [LOC Alta]"),
};

test("two copies are compared over their inner entities, or over all where they are flat", async () => {
  const cwd = folderWith({
    ...flat,
    "c.conll": "Oslo B-ORG|B-LOC\nBergen I-ORG|B-LOC\nLine I-ORG\n",
    "d.txt": "Oslo Bergen Line",
    "d.ann": "T1\tORG 0 16\tOslo Bergen Line\nT2\tLOC 0 4\tOslo\n",
  });
  const agree = async (one: string, other: string) =>
    JSON.parse((await nestling(["agree", one, "--with", other, "--json"], { cwd })).stdout);
  expect(await agree("a.conll", "b.conll")).toMatchObject({
    pairs: [{ over: "all", f1: 0.25, disagreements: { presence: 2, type: 1, boundary: 1 } }],
    disputes: 4,
  });
  expect((await agree("c.conll", "d.ann")).pairs).toMatchObject([
    { over: "inner", cards: 1, both: 1, marked: [2, 1], all: { both: 2 } },
  ]);
});

test("two flat files get plain scores, and --errors lists their differences in place", async () => {
  const { stdout } = await nestling(["evaluate", "--gold", "a.conll", "--pred", "b.conll", "--errors"], {
    cwd: folderWith(flat),
  });
  expect(stdout.split("\n").slice(0, 4)).toEqual([
    'a.conll:1:1: boundary: gold ORG "Bank of Norway", predicted ORG "Bank of", in: Bank of Norway in Oslo',
    'a.conll:7:1: missed: gold PER "Ida", in: Ida saw Molde and Alta',
    'a.conll:9:1: type: gold LOC "Molde", predicted ORG "Molde", in: Ida saw Molde and Alta',
    'a.conll:11:1: spurious: predicted LOC "Alta", in: Ida saw Molde and Alta',
  ]);
  expect(stdout).toMatch(/overall +25.0 +25.0 +25.0/);
  expect(stdout).not.toContain("within");
});
