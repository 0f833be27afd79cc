import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeFlat, decodeNested } from "../../server/src/corpus/decoding";
import { isWithin, nested, outermost } from "../../server/src/corpus/nesting";

test("flattening removes exactly the entities strictly inside another", () => {
  const span = fc
    .tuple(fc.nat(8), fc.integer({ min: 1, max: 5 }))
    .map(([start, width]) => ({ start, end: start + width }));
  const property = fc.property(fc.array(span), (spans) => {
    expect(nested(spans)).toEqual(spans.filter((one) => isWithin(one, spans)));
    expect(outermost(spans)).toEqual(spans.filter((one) => !isWithin(one, spans)));
  });
  fc.assert(property, { seed: 1 });
});

const candidate = (start, end, type, probability, logOdds = 1) => ({ start, end, type, probability, logOdds });
const names = (entities) => entities.map(({ start, end, type }) => `${type} ${start}-${end}`);

const candidates = [
  candidate(0, 3, "ORG", 0.9),
  candidate(2, 3, "LOC", 0.4),
  candidate(2, 3, "PER", 0.35),
  candidate(2, 4, "LOC", 0.8),
  candidate(5, 6, "PER", 0.45, -0.1),
];

test("nested decoding gives a span its likeliest type, with no threshold, and drops one that crosses a likelier", () => {
  expect(names(decodeNested(candidates))).toEqual(["ORG 0-3", "LOC 2-3"]);
});

test("flat decoding lets no two entities share a token", () => {
  expect(names(decodeFlat(candidates))).toEqual(["ORG 0-3"]);
});

test("ties are broken by start, end and type, whatever the order given", () => {
  const tied = [candidate(1, 3, "A", 0.5), candidate(0, 2, "B", 0.5), candidate(0, 2, "A", 0.5)];
  for (const order of [tied, tied.toReversed()]) expect(names(decodeNested(order))).toEqual(["A 0-2"]);
});
