import type { Transfer, TransferScores } from "../protocol/report";
import { sourcesName } from "../protocol/sourceNames";
import { scoreOf, totalOf } from "../scoring/counts";
import { groupsOf } from "./collections";
import { bySeeds } from "./configurations";
import type { LanguageScores } from "./languageScores";
import { overSeeds } from "./statistics";
import type { AnalysedRun } from "./study";

/** Source sets against test languages, as in Tsygankova et al. (2019). Undefined with just one of each. */
export function buildTransfer(runs: readonly AnalysedRun[]): Transfer | undefined {
  const all = runs.flatMap(({ analysis }) => analysis.languages);
  const languages = groupsOf(all, ({ fingerprint }) => fingerprint)
    .map(([first]) => first)
    .sort((a, b) => a.language.localeCompare(b.language));
  if (languages.length === 1 && groupsOf(runs, ({ settings }) => settings.train).length === 1) return undefined;

  const types = [...new Set(all.flatMap(({ byType }) => [...byType.keys()]))].sort();
  const canPool = languages.length > 1 && languages.every(({ strict }) => strict === languages[0]!.strict);
  const columns = [
    ...languages.map((each) => ({ title: titleOf(each, languages), languages: [each] })),
    ...(canPool ? [{ title: "All", languages }] : []),
  ];
  const configurations = bySeeds(runs);
  const trainedOn = configurations.map(([{ settings }]) => settings.train);
  const names = trainedOn.map((paths) => sourcesName(paths, trainedOn));
  const rows = configurations.map((seeds, index) => {
    const [sources, { name }] = [names[index]!, seeds[0]];
    const isAmbiguous = names.filter((other) => other === sources).length > 1;
    return {
      sources: isAmbiguous ? `${sources} (${name})` : sources,
      cells: columns.map((column) => scoresOn(column.languages, seeds, types) ?? null),
    };
  });
  return {
    columns: columns.map(({ title, languages }) => ({ title, strict: languages[0]!.strict })),
    types,
    rows,
  };
}

/** One language scored on other labels gets a column of its own, and a number. */
function titleOf(scores: LanguageScores, all: readonly LanguageScores[]): string {
  const namesakes = all.filter(({ language }) => language === scores.language);
  return namesakes.length === 1 ? scores.language : `${scores.language} (${namesakes.indexOf(scores) + 1})`;
}

/** Pools the languages' counts. Only the seeds that were scored on all of them take part. */
function scoresOn(
  languages: readonly LanguageScores[],
  seeds: readonly AnalysedRun[],
  types: readonly string[],
): TransferScores | undefined {
  const wanted = new Set(languages.map(({ fingerprint }) => fingerprint));
  const complete = seeds
    .map(({ analysis }) => analysis.languages.filter(({ fingerprint }) => wanted.has(fingerprint)))
    .filter((found) => found.length === wanted.size);
  if (complete.length === 0) return undefined;
  const figuresOf = (counted: readonly string[]): TransferScores["all"] =>
    overSeeds(
      complete.map((found) =>
        scoreOf(totalOf(found.flatMap(({ byType }) => counted.flatMap((type) => byType.get(type) ?? [])))),
      ),
    );
  return { all: figuresOf(types), byType: types.map((type) => figuresOf([type])) };
}
