import type { Command } from "commander";

export function addSuggestCommand(program: Command): void {
  void program;
}
