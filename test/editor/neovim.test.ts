import { execFile, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { brat, columns, standoff } from "../lsp/samples";
import { cliPath } from "../support/cli";
import { folderWith } from "../support/folder";
import { condaPackage, onPath } from "./harness/programs";

const neovim = findNeovim();

const script = `
local function accept(name)
  vim.cmd.edit(name)
  assert(vim.wait(60000, function() return #vim.diagnostic.get(0) > 0 end), "no suggestion in " .. name)
  local suggestion = vim.diagnostic.get(0)[1]
  vim.api.nvim_win_set_cursor(0, { suggestion.lnum + 1, suggestion.col })
  vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title:find("^Accept LOC") end })
  assert(vim.wait(60000, function() return #vim.diagnostic.get(0) == 0 end), "the suggestion stayed in " .. name)
  vim.cmd.wall()
end
accept("b.conll")
accept("a.txt")
`;

test.skipIf(!neovim)("Neovim accepts suggestions with the configuration in the docs", async () => {
  const documented = /```lua\n([^]*?)```/.exec(readFileSync("docs/editor.md", "utf8"))![1]!;
  const command = `${JSON.stringify(process.execPath)}, ${JSON.stringify(cliPath)}`;
  const init = documented.replace('"nestling", "lsp"', `${command}, "lsp"`);
  const folder = folderWith({
    ...brat,
    "b.conll": columns.trimEnd(),
    "nestling.json": "{}",
    "test.lua": init + script,
  });

  const env = { ...process.env, XDG_STATE_HOME: join(folder, ".state") };
  await promisify(execFile)(neovim!, ["--clean", "-n", "--headless", "-l", "test.lua"], { cwd: folder, env });
  const onDisk = (name: string) => readFileSync(join(folder, name), "utf8");
  expect(onDisk("b.conll")).toBe(columns.replace("Norway I-ORG", "Norway I-ORG|B-LOC").trimEnd());
  expect(onDisk("a.ann")).toBe(`${standoff}T4\tLOC 40 46\tNorway\n`);
});

function findNeovim() {
  const installed = onPath("nvim", "nvim.exe");
  if (installed && spawnSync(installed, ["--version"], { encoding: "utf8" }).stdout.includes("v0.12")) return installed;
  try {
    return join(condaPackage("nvim", "0.12.2"), "bin", "nvim");
  } catch (error) {
    const notice = `THE NEOVIM TEST DID NOT RUN: ${(error as Error).message}.`;
    if (process.env.CI === "true") throw new Error(notice, { cause: error });
    console.error(notice);
    return undefined;
  }
}
