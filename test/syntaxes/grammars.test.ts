import { describe, expect, test } from "vitest";
import { createRegistry } from "vscode-tmgrammar-test/dist/common";
import { contributes } from "../../package.json";

const registry = createRegistry(contributes.grammars);

/** The line with each scoped stretch as ⟨scope text⟩, where the scope is its last part before the language's name. */
async function highlighted(language: string, line: string) {
  const grammar = await registry.loadGrammar(
    contributes.grammars.find((each) => each.language === language)!.scopeName,
  );
  const stretches = grammar!.tokenizeLine(line, null).tokens.map(({ startIndex, endIndex, scopes }) => {
    const text = line.slice(startIndex, endIndex);
    const scope = scopes.at(-1)!;
    if (/^(text|meta|punctuation)\./.test(scope)) return text;
    return `⟨${scope.startsWith("invalid") ? "invalid" : scope.split(".").at(-2)} ${text}⟩`;
  });
  return stretches.join("");
}

const cases = {
  conll: [
    "Oslo\t⟨prefix B⟩-⟨type ORG⟩|⟨prefix B⟩-⟨type LOC⟩",
    "San Remo\t⟨prefix S⟩-⟨type work-of-art⟩",
    "Oslo NNP I-NP ⟨prefix I⟩-⟨type LOC⟩",
    "Oslo ⟨prefix b⟩_⟨type org⟩+⟨prefix b⟩_⟨type loc⟩",
    "Oslo\t⟨type LOC⟩-⟨prefix B⟩",
    "B-52 NN ⟨outside O⟩",
    "O\t⟨outside O⟩",
    "⟨prefix B⟩-⟨type LOC⟩\tOslo",
    "⟨index 1⟩\tOslo\t⟨prefix B⟩-⟨type ORG⟩\t⟨outside O⟩",
    "1999\t⟨prefix B⟩-⟨type DATE⟩\t⟨outside O⟩",
    "⟨index 2⟩\tOslo\tPROPN\tSpaceAfter=No|name=⟨prefix B⟩-⟨type LOC⟩",
    "a 0 0 Oslo NNP - (⟨type ORG⟩(⟨type LOC⟩) -",
    "⟨document -DOCSTART- -X- O O⟩",
    "⟨number-sign # text = Vitamin B-12 or O⟩",
    "⟨number-sign #\thttp://example.org [2010-01-01]⟩",
    "#Oslo\t⟨prefix B⟩-⟨type LOC⟩",
    "# # ⟨outside O⟩",
  ],
  "brat-standoff": [
    "⟨id T1⟩\t⟨type LOC⟩ ⟨offset 0⟩ ⟨offset 5⟩;⟨offset 16⟩ ⟨offset 21⟩\t⟨unquoted North Wales⟩",
    "⟨id T1-x⟩\t⟨type LOC⟩ ⟨offset 0⟩ ⟨offset 4⟩\t⟨unquoted R1 T2⟩",
    "⟨id R1⟩\t⟨kind In⟩ ⟨role Arg1⟩:⟨reference T1⟩ ⟨role Arg2⟩:⟨reference T2⟩",
    "⟨id E1⟩\t⟨kind Merge⟩:⟨reference T3⟩ ⟨role Org⟩:⟨reference T1⟩",
    "⟨id A2⟩\t⟨kind Level⟩ ⟨reference T1⟩ High",
    "⟨id N1⟩\t⟨kind Reference⟩ ⟨reference T1⟩ ⟨role Db⟩:Key\t⟨unquoted label⟩",
    "⟨id *⟩\t⟨kind Equiv⟩ ⟨reference T1⟩ ⟨reference T2⟩",
    "⟨id #1⟩\t⟨kind AnnotatorNotes⟩ ⟨reference T1⟩\t⟨note see T2⟩",
    "⟨invalid # brat has no comments⟩",
    "⟨invalid T1\tLOC 0\tOslo⟩",
  ],
  bsnlp: [
    "⟨document-id pl-1⟩",
    "⟨form Banku Anglii⟩\tBank Anglii\t⟨type ORG⟩\t⟨entity-id ORG-BoE⟩",
    "⟨form Oslo⟩\tOslo\t⟨invalid LOCK⟩\t⟨entity-id 1⟩",
    "⟨offset 0⟩\t⟨offset 4⟩\t⟨form Oslo⟩\tOslo\t⟨type LOC⟩\t⟨entity-id GPE-Oslo⟩",
    "⟨form 2012⟩\t2012\t⟨type EVT⟩\t⟨entity-id 1⟩",
  ],
};

describe.each(Object.entries(cases))("%s", (language, lines) => {
  test.each(lines)("%s", async (expected) => {
    expect(await highlighted(language, expected.replace(/⟨\S+ |⟩/g, ""))).toBe(expected);
  });
});
