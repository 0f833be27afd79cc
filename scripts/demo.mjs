// Takes a copy of the sample corpus through docs/guide.md as far as that goes with nobody to answer, and opens it in VS Code.
import { spawnSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { applyEdits, modify } from "jsonc-parser";

const SHOWN = 15;
const sample = resolve("out", "sample");
const model = ".nestling/runs/demo";

// A copy, so that accepting suggestions leaves the repository as it is.
rmSync(sample, { recursive: true, force: true });
cpSync("examples", sample, { recursive: true });

console.log("Training the builtin model on flat labels…");
const splits = ["train", "dev", "test"].flatMap((split) => [`--${split}`, `conll/${split}.conll`]);
nestling(["train", "--preset", "builtin", ...splits, "--out", model], "inherit");
useModel();
printSuggestions(nestling(["suggest", "conll/train.conll", "--model", model], "pipe"));
console.log("\nThe review has not begun:\n");
nestling(["review", "conll", "--status", "--model", model], "inherit");
console.log("\nReleasing the corpus with those suggestions, marked as predicted…");
nestling(["release", "conll", "--predicted", "--model", model, "--out", "unreviewed"], "inherit");
openInVsCode();

function nestling(args, output) {
  const options = { cwd: sample, encoding: "utf8", stdio: ["ignore", output, "inherit"] };
  const { status, stdout } = spawnSync(process.execPath, [resolve("dist/cli.js"), ...args], options);
  if (status !== 0) process.exit(status ?? 1);
  return stdout;
}

function useModel() {
  const path = join(sample, "nestling.json");
  const config = readFileSync(path, "utf8");
  const formattingOptions = { insertSpaces: true, tabSize: 2 };
  writeFileSync(path, applyEdits(config, modify(config, ["model"], model, { formattingOptions })));
}

function printSuggestions(jsonl) {
  const found = jsonl
    .trim()
    .split("\n")
    .flatMap((line) => suggestionsIn(JSON.parse(line)));
  const distinct = new Map(found.sort((a, b) => a.score - b.score).map(({ prose, score }) => [prose, score]));
  console.log(`\n${found.length} nested suggestions in conll/train.conll. The surest:\n`);
  for (const [prose, score] of [...distinct].sort((a, b) => b[1] - a[1]).slice(0, SHOWN)) {
    console.log(`  ${score.toFixed(2)}  ${prose}`);
  }
}

function suggestionsIn({ tokens, entities }) {
  const words = (start, end) => tokens.slice(start, end);
  return entities
    .filter(({ score }) => score !== undefined)
    .flatMap(({ start, end, type, score }) => {
      const outer = entities.find((other) => other.score === undefined && other.start <= start && end <= other.end);
      if (!outer) return [];
      const inner = `[${type} ${words(start, end).join(" ")}]`;
      return {
        score,
        prose: `[${outer.type} ${[...words(outer.start, start), inner, ...words(end, outer.end)].join(" ")}]`,
      };
    });
}

function openInVsCode() {
  const args = [`--extensionDevelopmentPath=${resolve(".")}`, sample, join(sample, "conll", "train.conll")];
  // On Windows `code` is a batch file, which only a shell can run.
  const shell = process.platform === "win32";
  const { status } = spawnSync("code", shell ? args.map((arg) => `"${arg}"`) : args, { shell, stdio: "ignore" });
  console.log(
    status === 0
      ? `\nOpened ${sample} in VS Code. Trust the folder, and run "Nestling: Review the corpus".`
      : `\nThere is no \`code\` on the PATH. To review it, run \`npm run package\`, install nestling.vsix and open ${sample}.`,
  );
}
