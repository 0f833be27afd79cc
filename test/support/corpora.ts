import { join } from "node:path";
import { test } from "vitest";

const root = process.env.NESTLING_CORPORA;

/** A test on public corpora, which the repository does not hold. Skipped unless NESTLING_CORPORA names their folder. */
export const corpusTest = test.skipIf(!root);

export const corpusPath = (...parts: string[]) => join(root ?? "", ...parts);
