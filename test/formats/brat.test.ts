import { describe, expect, test } from "vitest";
import { rangeOf } from "../../server/src/formats/prose";
import { missingNestingRule } from "../../server/src/formats/brat/nestingRule";
import { applyEdits } from "../../server/src/formats/text";
import {
  add,
  brat,
  changed,
  codesIn,
  entitiesIn,
  entity,
  first,
  fixed,
  lines,
  open,
  remove,
  replace,
  sentencesIn,
  tokensIn,
} from "./support";

const RECOUNT = "Recount all offsets as brat does";

describe("offsets", () => {
  test.each([
    ["CRLF counts 2", "Hei\r\nTurku", "5 10"],
    ["an emoji counts 1", "🚢 Turku x", "2 7"],
    ["a BOM counts 1", "\uFEFFin Turku", "4 9"],
  ])("%s", (_, text, offsets) => {
    const ann = `T1\tLOC ${offsets}\tTurku\n`;
    expect(entitiesIn(brat(text, ann))).toEqual(["LOC Turku"]);
    expect(brat(text, ann).problems).toEqual([]);
  });

  test("ranges are in UTF-16 units", () => {
    const [sentence] = sentencesIn(brat("🚢 Turku x", "T1\tLOC 2 7\tTurku\n"));
    expect(rangeOf(sentence!, sentence!.entities[0]!)).toEqual({ from: 3, to: 8 });
  });

  test.each([
    ["with LF line ends", "Hei\r\nTurku", "4 9", "5 10"],
    ["with CRLF line ends", "Hei\nTurku is", "5 10", "4 9"],
    ["in UTF-16 units", "🚢 Turku x", "3 8", "2 7"],
    ["in UTF-8 bytes", "Åbo Turku x", "5 10", "4 9"],
    ["in composed characters", "A\u030Abo Turku", "4 9", "5 10"],
    ["without the BOM", "\uFEFFin Turku", "3 8", "4 9"],
    ["with inclusive ends", "Turku", "0 4", "0 5"],
  ])("a file counted %s is read so, named and repaired", (difference, text, stated, proper) => {
    const ann = `T1\tLOC ${stated}\tTurku\n`;
    const file = brat(text, ann);
    expect(entitiesIn(file)).toEqual(["LOC Turku"]);
    expect(file.problems.map(({ message }) => message)).toEqual([expect.stringContaining(difference)]);
    expect(fixed(file, ann, RECOUNT)).toBe(`T1\tLOC ${proper}\tTurku\n`);
  });

  test("until it is repaired, a new line counts as the others do", () => {
    const [text, ann] = ["Hei\r\nTurku Port", "T1\tORG 4 14\tTurku Port\n"];
    const change = { ...add("LOC", 0, 1), at: { documentIndex: 0, sentenceIndex: 1 } };
    expect(changed(brat(text, ann), ann, change)).toBe(`${ann}T2\tLOC 4 9\tTurku\n`);
  });

  test("one inclusive end shows both texts and costs only its line", () => {
    const ann = lines("T1\tLOC 0 4\tTurku", "T2\tLOC 10 15\tGhent");
    const file = brat("Turku and Ghent met", ann);
    expect(entitiesIn(file)).toEqual(["LOC Ghent"]);
    expect(file.problems).toMatchObject([
      { message: 'These offsets give "Turk", but the line says "Turku".', skipped: true },
    ]);
    expect(fixed(file, ann, "Change the offsets to 0 5")).toBe(ann.replace("0 4", "0 5"));
  });

  test("no-break spaces are read and repaired", () => {
    const ann = "T1\tLOC\u00A00\u00A05\tTurku\n";
    expect(entitiesIn(brat("Turku", ann))).toEqual(["LOC Turku"]);
    expect(fixed(brat("Turku", ann), ann, "Put the tabs and spaces right")).toBe("T1\tLOC 0 5\tTurku\n");
  });

  test("a broken line costs one diagnostic, however many refer to it", () => {
    expect(codesIn(brat("Turku", "T1\tLOC 0\tTurku\nA1\tUnsure T1\n"))).toEqual(["malformed-line"]);
  });

  test("tabs for spaces are read and repaired", () => {
    const ann = lines("T1\tLOC\t0\t5\tTurku", "T2 LOC 6 11 Ghent");
    expect(entitiesIn(brat("Turku Ghent", ann))).toEqual(["LOC Turku", "LOC Ghent"]);
    expect(fixed(brat("Turku Ghent", ann), ann, "Put the tabs and spaces right")).toBe(
      lines("T1\tLOC 0 5\tTurku", "T2\tLOC 6 11\tGhent"),
    );
  });
});

describe("spans", () => {
  test("fragments around a line end are one entity, which can hold another", () => {
    const file = brat("Turku\nPort", lines("T1\tORG 0 5;6 10\tTurku Port", "T2\tLOC 0 5\tTurku"));
    expect(sentencesIn(file)).toMatchObject([
      { entities: [entity("ORG", 0, 2), entity("LOC", 0, 1)], discontinuous: [] },
    ]);
  });

  test("a span over a line end is written, and repaired, as fragments", () => {
    expect(brat("Turku\r\nPort", "").planRange!({ from: 0, to: 11 }, "ORG").edits[0]!.newText).toBe(
      "T1\tORG 0 5;7 11\tTurku Port\n",
    );
    expect(changed(brat("Turku\u2028port", ""), "", add("ORG", 0, 1))).toBe("T1\tORG 0 5\tTurku\n");
    const ann = "T1\tORG 0 10\tTurku Port\n";
    expect(fixed(brat("Turku\nPort", ann), ann, "Cut it into fragments")).toBe("T1\tORG 0 5;6 10\tTurku Port\n");
  });

  test("an entity with a gap is discontinuous", () => {
    const [sentence] = sentencesIn(brat("East and West Flanders", "T1\tLOC 0 4;14 22\tEast Flanders\n"));
    expect(sentence!.entities).toEqual([]);
    expect(sentence!.discontinuous).toEqual([
      {
        type: "LOC",
        fragments: [
          { start: 0, end: 1 },
          { start: 3, end: 4 },
        ],
      },
    ]);
  });

  test("fragments that overlap cost their line only", () => {
    const ann = lines("T1\tORG 0 10;6 10\tTurku Port Port", "T2\tLOC 0 5\tTurku");
    expect(entitiesIn(brat("Turku Port", ann))).toEqual(["LOC Turku"]);
    expect(fixed(brat("Turku Port", ann), ann, "Merge the fragments")).toContain("T1\tORG 0 10\tTurku Port\n");
  });

  test("an entity inside a word splits the token, and one over a full stop joins the sentences", () => {
    expect(tokensIn(brat("(Turkulainen)", "T1\tLOC 1 6\tTurku\n"))).toEqual(["(/Turku/lainen/)"]);
    expect(tokensIn(brat("See Hey! Jude now. Go.", "T1\tPRO 4 13\tHey! Jude\n"))).toEqual([
      "See/Hey/!/Jude/now/.",
      "Go/.",
    ]);
  });
});

describe("other lines", () => {
  const text = "Ines joined Turku Port in Ghent";
  const ann = lines(
    "T1\tPER 0 4\tInes",
    "T7\tJoin 5 11\tjoined",
    "T3\tORG 12 22\tTurku Port",
    "T4-x\tLOC 26 31\tGhent",
    "R1\tIn Arg1:T3 Arg2:T4-x\t",
    "E1\tJoin:T7 Who:T1",
    "A1\tSure E1 High",
    "M1\tNegated E1",
    "N1\tReference T3 Db:1\tthe port",
    "*\tEquiv T1 T3 T4-x",
    "#1\tAnnotatorNotes T3\tsee T9",
  );
  const file = brat(text, ann);

  test("are no entities, nor are triggers, and an accept appends one line", () => {
    expect(entitiesIn(file)).toEqual(["PER Ines", "ORG Turku Port", "LOC Ghent"]);
    expect(file.problems).toEqual([]);
    expect(changed(file, ann, add("LOC", 2, 3))).toBe(`${ann}T8\tLOC 12 17\tTurku\n`);
  });

  test("survive retyping and resizing", () => {
    expect(changed(file, ann, replace(["ORG", 2, 4], ["FAC", 2, 3]))).toBe(
      ann.replace("ORG 12 22\tTurku Port", "FAC 12 17\tTurku"),
    );
  });

  test("go with a deleted entity, after a warning", () => {
    const { edits, warnings } = file.plan([remove("PER", 0, 1)]);
    expect(warnings).toEqual([expect.stringMatching(/4 annotations.*E1 \(Join\)/)]);
    expect(applyEdits(ann, edits)).toBe(ann.replace(/^(?:T1|E1|A1|M1)\t.*\n/gm, "").replace("Equiv T1", "Equiv"));
  });

  test.each([
    ["T1\tLOC 26 31\tGhent", "duplicate-id", "Change the id to T2", "T2\tLOC 26 31\tGhent\n"],
    ["T2\tPER 0 4\tInes", "duplicate-entity", "Delete the line", ""],
    ["R1\tIn Arg1:T1 Arg2:T5", "dangling-reference", "Delete the line", ""],
    ["# checked on Monday", "malformed-line", "Delete the line", ""],
    ["", "blank-line", "Delete the blank lines", ""],
    ["T2\tLOC 26 31", "missing-text", 'Add "Ghent"', "T2\tLOC 26 31\tGhent\n"],
    ["T2\tLOC 5 5\t", "empty-span", "Delete the line", ""],
    ["T2\tLOC 90 95\tGhent", "offset-mismatch", "Change the offsets to 26 31", "T2\tLOC 26 31\tGhent\n"],
  ])("%j costs one diagnostic, with a fix", (line, code, title, mended) => {
    const broken = lines("T1\tPER 0 4\tInes", line);
    expect(codesIn(brat(text, broken))).toEqual([code]);
    expect(fixed(brat(text, broken), broken, title)).toBe(`T1\tPER 0 4\tInes\n${mended}`);
  });

  test("a .ann without its text says so", () => {
    expect(open({ "a.ann": ann }).problems[0]!.message).toContain("a.txt, is missing");
  });
});

describe("configuration", () => {
  const ann = lines("T1\tORG 0 10\tTurku Port", "T2\tLOC 0 5\tTurku");
  const conf = (...relations: string[]) =>
    lines("[entities]", "!Name", "\tORG", "\tLOC", "-----", "PER", "", "[relations]", ...relations, "[events]");
  const under = (text: string, annotations = ann) => brat("Turku Port", annotations, { "../annotation.conf": text });

  test("declares types, with colours", () => {
    const visual = lines("[drawing]", "SPAN_DEFAULT\tbgColor:lightgreen", "ORG\tfgColor:black, bgColor:#88aaff");
    const file = brat("", "", { "annotation.conf": conf(), "visual.conf": visual });
    expect([...file.declaredTypes].map(([type, { colour }]) => `${type} ${colour}`)).toEqual([
      "ORG #88aaff",
      "LOC lightgreen",
      "PER lightgreen",
    ]);
  });

  test.each([
    [[], []],
    [["ENTITY-NESTING\tArg1:LOC, Arg2:ORG"], []],
    [["<PLACE>=GPE|LOC", "<OVERLAP>\tArg1:<PLACE>, Arg2:<ENTITY>, <OVL-TYPE>:equal|contain"], []],
    [["<OVERLAP>\tArg1:ORG, Arg2:LOC, <OVL-TYPE>:contain"], ["forbidden-nesting"]],
    [["ENTITY-NESTING\tArg1:LOC, Arg2:ORG", "<OVERLAP>\tArg1:LOC, Arg2:ORG, <OVL-TYPE>:cross"], ["forbidden-nesting"]],
  ])("LOC inside ORG under %j gives %j", (rules, codes) => {
    expect(codesIn(under(conf(...rules)))).toEqual(codes);
  });

  test("a missing rule is offered, for an accept and as a fix", () => {
    const rule = "<OVERLAP>\tArg1:LOC, Arg2:ORG, <OVL-TYPE>:contain";
    expect(applyEdits(conf(), missingNestingRule(under(conf()), first, entity("LOC", 0, 1))!.edits)).toBe(conf(rule));
    expect(missingNestingRule(under(conf(rule)), first, entity("LOC", 0, 1))).toBeUndefined();
    const other = "ENTITY-NESTING\tArg1:PER, Arg2:ORG";
    expect(fixed(under(conf(other)), conf(other), "Allow LOC inside ORG in annotation.conf")).toBe(conf(other, rule));
  });

  test("an unknown type can be changed or declared", () => {
    const slip = "T1\tLCO 0 5\tTurku\n";
    const file = under(conf(), slip);
    expect(file.problems[0]).toMatchObject({ code: "unknown-type", inText: { from: 0, to: 5 } });
    expect(applyEdits(slip, file.problems[0]!.fixes[0]!.edits)).toBe("T1\tLOC 0 5\tTurku\n");
    expect(fixed(file, conf(), "Declare LCO in annotation.conf")).toBe(conf().replace("PER\n", "PER\nLCO\n"));
  });
});

describe("after the text was edited", () => {
  const text = "Turku and Ghent. Turku Port and Turku. Ines left Lille.";
  const standoff = (now: string, ...names: string[]) => {
    let from = -1;
    return lines(
      ...names.map((name, index) => {
        from = now.indexOf(name, name === "Turku" && index === 3 ? from : from + 1);
        return `T${index + 1}\tLOC ${from} ${from + name.length}\t${name}`;
      }),
    );
  };
  const names = ["Turku", "Ghent", "Turku Port", "Turku", "Ines", "Lille"];

  test.each([
    ["at the start", `So ${text}`, 6],
    ["in several places", text.replace("and", "&").replace("Ines left", "Later on, Ines had left"), 5],
    ["by a long insertion", text.replace("and", "and then ".repeat(900)), 5],
  ])("one fix realigns the document: %s", (_, edited, moved) => {
    const before = standoff(text, ...names);
    const title = `Realign the document with its text (${moved} lines)`;
    expect(fixed(brat(edited, before), before, title)).toBe(standoff(edited, ...names));
  });

  test("a span whose own words changed is not moved to another mention", () => {
    const before = standoff(text, ...names);
    const edited = text.replace("Turku", "Åbo");
    const after = fixed(brat(edited, before), before, "Realign the document with its text (5 lines)");
    expect(brat(edited, after).problems).toMatchObject([{ code: "offset-mismatch", range: { from: 7 } }]);
  });
});

test("an entity can be resized to part of a word, and keeps its id", () => {
  const ann = lines("T4\tLOC 0 8\tTurkuish", "A1\tUnsure T4");
  const resized = { at: { documentIndex: 0, sentenceIndex: 0 }, entity: { start: 0, end: 1, type: "LOC" } };
  const { edits } = brat("Turkuish", ann).planRange!({ from: 0, to: 5 }, "LOC", resized);
  expect(applyEdits(ann, edits)).toBe(lines("T4\tLOC 0 5\tTurku", "A1\tUnsure T4"));
});

test("a line break in the text field is read, and a fix cuts the span there", () => {
  const ann = "T1\tORG 0 11\tTurku\r\nPort\r\nT2\tLOC 0 5\tTurku\r\n";
  const file = brat("Turku\r\nPort", ann);
  expect(fixed(file, ann, "Cut it into fragments")).toBe("T1\tORG 0 5;7 11\tTurku Port\r\nT2\tLOC 0 5\tTurku\r\n");
});

test("a rule for any overlap allows containment in either order", () => {
  const conf = lines("[relations]", "<OVERLAP>\tArg1:ORG, Arg2:LOC, <OVL-TYPE>:<ANY>");
  const ann = lines("T1\tORG 0 10\tTurku Port", "T2\tLOC 0 5\tTurku");
  expect(brat("Turku Port", ann, { "annotation.conf": conf }).problems).toEqual([]);
});
