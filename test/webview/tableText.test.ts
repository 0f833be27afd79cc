import { expect, test } from "vitest";
import { tableFormats } from "../../webview/src/report/tableText";

const table = {
  columns: ["Type", "Count", "F1"],
  rows: [
    ["cell_line", 12, { value: 0.4213, deviation: 0.009 }],
    ["γ = 0, a|b <i>", 1.25, undefined],
  ],
};

test("CSV gives a deviation and an interval columns of their own", () => {
  expect(tableFormats.CSV(table)).toBe('Type,Count,F1,F1 deviation\ncell_line,12,42.1,0.9\n"γ = 0, a|b <i>",1.3,,\n');
  expect(tableFormats.CSV({ columns: ["F1"], rows: [[{ value: 0.5, interval: [0.4, 0.6] }]] })).toBe(
    "F1,F1 low,F1 high\n50.0,40.0,60.0\n",
  );
});

test.each([
  ["=1+1", "'=1+1"],
  ["+1", "'+1"],
  ["-1+1", "'-1+1"],
  ["@SUM(A1)", "'@SUM(A1)"],
  [" =1+1", "' =1+1"],
  ["a;=1+1", `"a;'=1+1"`],
  ["a\t=1+1", `"a\t'=1+1"`],
  ['IL-2 "gene"', '"IL-2 ""gene"""'],
])("%j stays text in a spreadsheet", (text, field) => {
  expect(tableFormats.CSV({ columns: [text], rows: [[text]] })).toBe(`${field}\n${field}\n`);
});

test("Markdown escapes what would be markup", () => {
  expect(tableFormats.Markdown(table).split("\n")).toEqual([
    "| Type | Count | F1 |",
    "| --- | ---: | ---: |",
    "| cell\\_line | 12 | 42.1 ± 0.9 |",
    "| γ = 0, a\\|b \\<i\\> | 1.3 | – |",
    "",
  ]);
});

test("LaTeX escapes what would be a command", () => {
  expect(tableFormats.LaTeX(table)).toContain(String.raw`cell\_line & 12 & 42.1 $\pm$ 0.9 \\`);
  expect(tableFormats.LaTeX(table)).toContain(String.raw`\begin{tabular}{lrr}`);
  expect(tableFormats.LaTeX({ columns: ["\\input{x} 5% γ"], rows: [] })).toContain(
    String.raw`\textbackslash{}input\{x\} 5\% $\gamma$ \\`,
  );
});
