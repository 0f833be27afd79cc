import fc from "fast-check";
import { expect, test } from "vitest";
import { Lexicon } from "../../server/src/ranking/lexicon";
import { sentence } from "../support/sentences";

const lookUp = (lexicon: Lexicon, tokens: string[]) =>
  lexicon.phrases.matches(lexicon.words.of(tokens)).map(({ start, end, usage }) => ({
    text: tokens.slice(start, end).join(" "),
    labels: Object.fromEntries(usage.labels),
    occurrences: usage.occurrences,
  }));

test("labels and occurrences inside an entity do not count", () => {
  const lexicon = Lexicon.from(
    ["Oslo rules", "in [LOC Oslo]", "[ORG Oslo] won", "[ORG [LOC Oslo] Bank]", "[ORG Oslo Opera]"].map(sentence),
  );
  expect(lookUp(lexicon, ["Oslo"])).toEqual([{ text: "Oslo", labels: { LOC: 1, ORG: 1 }, occurrences: 3 }]);
});

test("it survives JSON, whatever the tokens and types are called", () => {
  const lexicon = Lexicon.from(["[constructor __proto__ x] and __proto__ x"].map(sentence));
  const restored = Lexicon.fromJSON(JSON.parse(JSON.stringify(lexicon)));
  expect(lookUp(restored, ["__proto__", "x"])).toEqual([
    { text: "__proto__ x", labels: { constructor: 1 }, occurrences: 2 },
  ]);
});

test("a newer stored lexicon is refused", () => {
  expect(() => Lexicon.fromJSON({ ...new Lexicon().toJSON(), version: 99 })).toThrow(/newer Nestling/);
});

test("adding and removing sentences in any order equals building afresh", () => {
  const markup = fc.array(fc.constantFrom("a", "b", "[X a]", "[Y a b]", "[X b [Y a]]"), { maxLength: 4 });
  const edits = fc.array(fc.record({ markup, removes: fc.boolean(), looksUp: fc.boolean() }));
  const probe = ["a", "b", "a"];
  const property = fc.property(edits, (edits) => {
    const lexicon = new Lexicon();
    const held: ReturnType<typeof sentence>[] = [];
    for (const { markup, removes, looksUp } of edits) {
      if (removes) lexicon.remove(held.splice(0, 1));
      held.push(sentence(markup.join(" ")));
      lexicon.add(held.slice(-1));
      if (looksUp) lexicon.phrases.matches(lexicon.words.of(probe));
    }
    expect(lookUp(lexicon, probe)).toEqual(lookUp(Lexicon.from(held), probe));
  });
  fc.assert(property, { seed: 1 });
});

test("a restored lexicon counts new sentences, but not again those it was built from", () => {
  const restored = Lexicon.fromJSON(Lexicon.from([sentence("in [LOC Oslo]")]).toJSON());
  restored.add(["in [LOC Oslo]", "to [LOC Oslo]"].map(sentence));
  expect(lookUp(restored, ["Oslo"])).toEqual([{ text: "Oslo", labels: { LOC: 2 }, occurrences: 2 }]);
});
