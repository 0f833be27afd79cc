import { basename, dirname, relative, sep } from "node:path";
import { isAtOrUnder } from "../../base/paths";
import { sameSpan } from "../../corpus/span";
import type {
  Facet,
  Filter,
  GroupSummary,
  GroupView,
  MentionView,
  Queue,
  QueueQuestion,
} from "../../protocol/reviewPanel";
import { describeEvidence } from "../../review/evidenceText";
import { groupMentions, type Group } from "../../review/groups";
import type { Service } from "../service";
import type { Queued, Source } from "./corpusReview";
import { describeSides, excerptOf, targetOf } from "./excerpts";
import type { Listing } from "./review";

const UPCOMING_GROUPS = 10;
const READY_GROUPS = 3;

/** Above this, one would notice the wait for a re-ranked queue. */
const SENTENCES_RANKED_AT_ONCE = 6000;

const facetValues = {
  type: ({ suggestion }: Queued): string => suggestion.type,
  outerType: ({ suggestion }: Queued): string => suggestion.outer?.type ?? "",
  file: ({ source }: Queued): string => source.file.textPath,
};

export function filtered(mentions: readonly Queued[], filter: Filter): Queued[] {
  const chosen = (["type", "outerType", "file"] as const).filter((name) => filter[name] !== undefined);
  return mentions.filter((mention) => {
    const { score } = mention.suggestion;
    return (
      filter.minScore <= score &&
      score <= filter.maxScore &&
      chosen.every((name) => facetValues[name](mention) === filter[name])
    );
  });
}

/** Only the groups on top travel in full, so the page stays light however long the queue is. */
export function queueView(service: Service, listing: Listing, { filter, skipped, first }: QueueQuestion): Queue {
  const { review, files, mentions } = listing;
  const passing = filtered(mentions, filter);
  const turns = new Map(skipped.map((key, index) => [key, index + 1]));
  if (first !== undefined) turns.set(first, -1);
  const groups = groupMentions(passing).sort((a, b) => (turns.get(a.key) ?? 0) - (turns.get(b.key) ?? 0));
  const [top] = groups;

  const paths = files.map(({ textPath }) => textPath).sort();
  const folder = commonFolder(paths);
  const facet = (name: keyof typeof facetValues, labelOf: (value: string) => string): Facet[] => {
    const values = new Set(mentions.map(facetValues[name]));
    if (filter[name] !== undefined) values.add(filter[name]);
    return [...values].sort().map((value) => ({ value, label: labelOf(value) }));
  };
  const { status } = service.model;
  const read = review.sources.filter(({ candidates }) => candidates).length;
  return {
    corpus: paths[0]!,
    name: basename(paths.length === 1 ? paths[0]! : folder),
    group: top && inFull(top),
    ready: review.sources.length > SENTENCES_RANKED_AT_ONCE ? groups.slice(1, 1 + READY_GROUPS).map(inFull) : [],
    upcoming: groups.slice(1, 1 + UPCOMING_GROUPS).map(summaryOf),
    counts: {
      ...tally(review.sources),
      left: passing.length,
      groups: groups.length,
      filteredOut: mentions.length - passing.length,
    },
    facets: {
      type: facet("type", (type) => type),
      outerType: facet("outerType", (type) => (type === "" ? "Outermost" : `Inside ${type}`)),
      file: facet("file", (path) => relative(folder, path).replaceAll(sep, "/")),
    },
    types: [...new Set([...review.corpus.types.keys(), ...files.flatMap((file) => [...file.declaredTypes.keys()])])],
    model: status.state === "ready" ? { name: status.name, read, sentences: review.sources.length } : undefined,
    unsaved: files
      .map(({ annotationPath }) => annotationPath)
      .filter((path) => service.workspace.buffers.get(path)?.unsaved),
  };
}

function inFull(group: Group<Source>): GroupView {
  return { ...summaryOf(group), mentions: group.mentions.map(viewOf).sort((a, b) => b.score - a.score) };
}

function summaryOf({ key, text, type, outerType, mentions, gain }: Group<Source>): GroupSummary {
  return { key, text, type, outerType, size: mentions.length, gain };
}

function viewOf({ source, suggestion }: Queued): MentionView {
  const sides = source.decided.disagreements.find(([side]) => sameSpan(side!, suggestion));
  return {
    target: targetOf(source, suggestion),
    excerpt: excerptOf(source, suggestion),
    outer: suggestion.outer,
    source: source.document.id,
    score: suggestion.score,
    evidence: describeEvidence(suggestion),
    disagreement: sides && describeSides(sides),
  };
}

/** A span that was retyped counts as accepted only. */
function tally(sources: readonly Source[]): Pick<Queue["counts"], "accepted" | "rejected" | "disagreements"> {
  const counts = { accepted: 0, rejected: 0, disagreements: 0 };
  for (const { decided } of sources) {
    counts.accepted += decided.decisions.filter(({ verdict }) => verdict === "accept").length;
    counts.rejected += decided.rejected.length;
    counts.disagreements += decided.disagreements.length;
  }
  return counts;
}

function commonFolder(paths: readonly string[]): string {
  let folder = dirname(paths[0]!);
  while (dirname(folder) !== folder && !paths.every((path) => isAtOrUnder(path, folder))) folder = dirname(folder);
  return folder;
}
