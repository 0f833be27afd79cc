// An ESLint rule against import cycles. Those in plugins pass over imports of types, which tangle a design just as much.
import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import ts from "typescript";

const imports = new Map();

function fileFor(importer, specifier) {
  const stem = resolve(dirname(importer), specifier);
  return (
    specifier.startsWith(".") && [".ts", ".tsx", "/index.ts"].map((ending) => resolve(stem + ending)).find(existsSync)
  );
}

function importsOf(file) {
  if (!imports.has(file)) {
    const { importedFiles } = ts.preProcessFile(readFileSync(file, "utf8"));
    imports.set(
      file,
      importedFiles.flatMap(({ fileName }) => fileFor(file, fileName) || []),
    );
  }
  return imports.get(file);
}

/** The shortest chain of imports from one file to another, if there is one. */
function chain(from, to) {
  const ways = new Map([[from, [from]]]);
  for (const [file, way] of ways) {
    if (file === to) return way;
    for (const next of importsOf(file)) if (!ways.has(next)) ways.set(next, [...way, next]);
  }
}

export const noCycle = {
  create: (context) => ({
    "ImportDeclaration, ExportNamedDeclaration[source], ExportAllDeclaration"(node) {
      const imported = fileFor(context.filename, node.source.value);
      const way = imported && chain(imported, context.filename);
      if (way) context.report({ node, message: `Import cycle: ${way.map((file) => basename(file)).join(" → ")}.` });
    },
  }),
};
