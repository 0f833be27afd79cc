import { setFlagsFromString } from "node:v8";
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
    .action(() => {
      // Each keystroke leaves a copy of the file behind, and V8 would let those pile up to four times the live heap.
      setFlagsFromString("--heap-growing-percent=50");
      serve(createConnection());
    });
}
