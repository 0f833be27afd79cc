/** Asks whether a BSNLP run's test score comes from memory. docs/results.md has the results. */
import { Command } from "commander";
import { shareOf } from "../server/src/base/collections";
import { alignColumns, percent } from "../server/src/cli/columns";
import { readInput } from "../server/src/cli/input";
import { decodeFlat } from "../server/src/corpus/decoding";
import type { Document } from "../server/src/corpus/document";
import { mentionsOf, readMentionLists } from "../server/src/formats/bsnlp/lists";
import { readRun, readScored } from "../server/src/runs/store";
import { scoreBsnlp, type ListComparison, type ListedMention } from "../server/src/scoring/bsnlp";
import { runProgram } from "./program";

/** Shorter sentences, such as "Foto: Reuters", recur anywhere. */
const LEAST_WORDS = 6;

const sentencesOf = ({ sentences }: Document): string[] =>
  sentences.filter(({ tokens }) => tokens.length >= LEAST_WORDS).map(({ tokens }) => tokens.join(" ").toLowerCase());

const formOf = ({ form }: ListedMention): string => form.trim().toLowerCase();

function check(directory: string): void {
  const { settings, state } = readRun(directory);
  const [train, test] = [readInput(settings.train).documents, readInput(settings.test).documents];
  const known = new Set(train.flatMap(sentencesOf));
  const shares = new Map(test.map((each) => [each.id, shareOf(sentencesOf(each), (text) => known.has(text))]));
  const count = (holds: (share: number) => boolean): number => [...shares.values()].filter(holds).length;
  const sentences = test.flatMap(sentencesOf);
  console.log(
    `${sentences.filter((text) => known.has(text)).length} of ${sentences.length} test sentences are in training.`,
  );
  console.log(
    `Of ${test.length} test documents, ${count((share) => share > 0)} have one, and ${count((share) => share >= 0.5)} are at least half made of them.`,
  );
  if (state !== "finished") return;

  const documents = compared(directory, test, settings.test);
  const names = new Set(train.flatMap(mentionsOf).map(formOf));
  const only = (isKept: (mention: ListedMention) => boolean): ListComparison[] =>
    [...documents.values()].map(({ gold, predicted }) => ({
      gold: gold.filter(isKept),
      predicted: predicted.filter(isKept),
    }));
  const where = (isKept: (id: string) => boolean): ListComparison[] =>
    [...documents].filter(([id]) => isKept(id)).map(([, document]) => document);
  const languages = new Set([...documents.keys()].map((id) => id.split("/")[1]!));
  const parts: Record<string, ListComparison[]> = {
    All: [...documents.values()],
    ...Object.fromEntries([...languages].map((language) => [language, where((id) => id.split("/")[1] === language)])),
    "Documents that share no sentence": where((id) => shares.get(id) === 0),
    "Names labelled in training": only((mention) => names.has(formOf(mention))),
    "Other names": only((mention) => !names.has(formOf(mention))),
  };
  const rows = Object.entries(parts).map(([name, part]) => {
    const { gold, precision, recall, f1 } = scoreBsnlp(part).strict;
    return [name, gold, ...[precision, recall, f1].map(percent)];
  });
  console.log(alignColumns([["", "Gold forms", "Strict P", "R", "F1"], ...rows]));
}

/** The gold lists beside those that the run predicted when it finished, by document. */
function compared(directory: string, test: readonly Document[], paths: readonly string[]): Map<string, ListComparison> {
  const found = new Map(
    readScored(directory).map((each) => [`${each.documentId}#${each.sentenceIndex}`, each.candidates]),
  );
  const gold = new Map(readMentionLists(paths).lists.map(({ id, mentions }) => [id, mentions]));
  return new Map(
    test.map((document) => {
      const sentences = document.sentences.map((sentence, index) => ({
        ...sentence,
        entities: decodeFlat(found.get(`${document.id}#${index}`) ?? []),
      }));
      return [document.id, { gold: gold.get(document.id)!, predicted: mentionsOf({ ...document, sentences }) }];
    }),
  );
}

runProgram(new Command("npm run bench:leak --").argument("<run>", "trained with --test on BSNLP files").action(check));
