import { expect, test } from "vitest";
import { listErrors } from "../../server/src/report/errors";
import { Lexicon } from "../../server/src/ranking/lexicon";
import { named, sentence } from "../support/sentences";

const lexicon = Lexicon.from([sentence("[LOC Norway] and [LOC Oslo]")]);

function errorsOf(...pairs: [gold: string, predicted: string][]) {
  const comparisons = pairs.map(([gold, predicted], sentenceIndex) => {
    const { tokens, entities } = sentence(gold);
    return {
      path: "a",
      documentId: "a",
      sentenceIndex,
      tokens,
      gold: entities,
      predicted: sentence(predicted).entities,
    };
  });
  const { groups, sentences } = listErrors(comparisons, lexicon);
  return groups.flatMap(({ side, within, kind, errors }) =>
    errors.map(
      (error) =>
        `${side} ${within ? "within" : "out"} ${kind}: ${named(sentences[error.sentence].tokens, [error.entity])}`,
    ),
  );
}

const right: [string, string] = ["[ORG Bank of [LOC Norway]]", "[ORG Bank of [LOC Norway]]"];

test.each([
  ["[PER Ada Byrne]", "[PER Ada [PER Byrne]]", ["false within part-of-name: PER Byrne"]],
  [
    "[ORG [LOC Oslo] United]",
    "[ORG [ORG Oslo] United]",
    ["false within wrong-type: ORG Oslo", "missed within wrong-type: LOC Oslo"],
  ],
  [
    "[ORG [LOC New York] Times]",
    "[ORG New [LOC York] Times]",
    ["false within boundary: LOC York", "missed within boundary: LOC New York"],
  ],
  [
    "[ORG Oslo Port Ltd]",
    "[ORG Oslo Port] Ltd",
    ["false within boundary: ORG Oslo Port", "missed out boundary: ORG Oslo Port Ltd"],
  ],
  ["[ORG Bank of [LOC Chad]]", "[ORG Bank of Chad]", ["missed within never-alone: LOC Chad"]],
  ["[ORG Bank of [LOC Norway]]", "[ORG Bank of Norway]", ["missed within other: LOC Norway"]],
  ["in May", "in [PER May]", ["false out other: PER May"]],
])("%s predicted as %s", (gold, predicted, expected) => {
  expect(errorsOf(right, [gold, predicted])).toEqual(expected);
});

test("flat labels make no inner prediction an error", () => {
  expect(errorsOf(["[ORG Bank of Norway] in May", "[ORG Bank of [LOC Norway]] in [PER May]"])).toEqual([
    "false out other: PER May",
  ]);
});

test("the commonest error of a kind comes first", () => {
  const errors = errorsOf(["April", "[PER April]"], ["May", "[PER May]"], ["June", "[PER June]"], ["May", "[PER May]"]);
  expect(errors.map((error) => error.split(" ").at(-1))).toEqual(["May", "May", "April", "June"]);
});
