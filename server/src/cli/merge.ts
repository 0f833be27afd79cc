import type { Command } from "commander";
import { groupBy } from "../base/collections";
import { UserError } from "../base/errors";
import { absolutePath } from "../base/paths";
import { diskFiles } from "../formats/files";
import { listFiles } from "../formats/listFiles";
import { counted } from "../formats/wording";
import { mendFile, mergeFiles, NotACorpus } from "../merging/merge";
import { CONFLICT_STATUS, setUpMerging } from "../merging/setUp";
import { describeClash, Unmergeable } from "../merging/versions";
import { readLabels } from "../project/read";
import { Workspace } from "../project/workspace";
import { workspaceFor } from "../review/start";
import { asGiven } from "./input";

const FAILED = 1;

export function addMergeCommands(program: Command): void {
  program
    .command("set-up-git")
    .description("have git merge these files label by label, in this clone")
    .argument("<path...>", "annotated files or folders")
    .addHelpText("after", "\nExample:\n  nestling set-up-git corpus")
    .action(setUp);
  program
    .command("mend")
    .description("resolve conflict markers and repeated BRAT ids that a merge has left, keeping both sides' labels")
    .argument("<path...>", "files or folders")
    .addHelpText("after", "\nExample:\n  nestling mend corpus")
    .action(mend);
  program.command("merge-driver <base> <ours> <theirs> <path>", { hidden: true }).action(drive);
}

function setUp(paths: string[]): void {
  const { files } = readLabels(paths, {}, workspaceFor(paths));
  for (const [{ root }, own] of groupBy(files, ({ project }) => project)) {
    if (!setUpMerging(root, own)) throw new UserError(`${root} is in no git repository.`, 'Run "git init" first.');
  }
  console.error("Git now merges these files label by label in this clone.");
}

function mend(paths: string[]): void {
  const workspace = workspaceFor(paths);
  let mended = 0;
  for (const path of paths.flatMap((each) => listFiles(each, diskFiles)).map((each) => absolutePath(each))) {
    try {
      const notes = mendFile(workspace.projectOf(path), path);
      if (notes) console.log([`Mended ${asGiven(path, paths)}.`, ...notes].join("\n  "));
      if (notes) mended++;
    } catch (error) {
      if (!(error instanceof Unmergeable || error instanceof UserError)) throw error;
      console.error(`${asGiven(path, paths)} was not mended. ${error.message} Resolve its conflicts by hand.`);
      process.exitCode = FAILED;
    }
  }
  console.error(`Mended ${counted(mended, "file")}.${mended > 0 ? ' Run "nestling check", then "git add".' : ""}`);
}

function drive(base: string, ours: string, theirs: string, name: string): void {
  const path = absolutePath(name);
  try {
    const clashes = mergeFiles(new Workspace().projectOf(path), path, { base, ours, theirs });
    for (const clash of clashes) console.error(`${name}: ${describeClash(clash)} Settle it in the review.`);
  } catch (error) {
    if (!(error instanceof Unmergeable)) throw error;
    process.exitCode = error instanceof NotACorpus ? FAILED : CONFLICT_STATUS;
    if (process.exitCode === CONFLICT_STATUS)
      console.error(`${name}: ${error.message} Check the file before you add it.`);
  }
}
