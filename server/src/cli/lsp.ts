import { Option, type Command } from "commander";
import { createConnection } from "vscode-languageserver/node";
import { serve } from "../lsp/server";

export function addLspCommand(program: Command): void {
  program
    .command("lsp")
    .description("Run the language server, for any editor.")
    .requiredOption("--stdio", "talk to the editor over standard input and output")
    // VS Code passes this, and vscode-languageserver reads it to exit when the editor has gone.
    .addOption(new Option("--clientProcessId <id>").hideHelp())
    .addHelpText("after", "\nExample:\n  nestling lsp --stdio")
    .action(() => serve(createConnection()));
}
