import { join } from "node:path";
import type { Command } from "commander";
import { requireEmptyFolder, writeFolder } from "../base/writing";
import { exportedFiles } from "../models/export/exportModel";
import { loadModel } from "../models/modelFolder";

export function addExportCommand(program: Command): void {
  program
    .command("export")
    .description("write a trained model as ONNX, with its tokenizer and labels")
    .requiredOption("--model <dir>", "the folder of a run")
    .requiredOption("--out <dir>", "a new folder")
    .addHelpText("after", "\nExample:\n  nestling export --model runs/first --out onnx")
    .action(({ model, out }: { model: string; out: string }) => {
      requireEmptyFolder(out);
      const files = exportedFiles(loadModel(model));
      writeFolder(out, files);
      for (const name of files.keys()) console.log(join(out, name));
    });
}
