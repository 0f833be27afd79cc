import { isDeepStrictEqual } from "node:util";
import { getOrCreate, groupBy } from "../base/collections";
import { outermost } from "../corpus/nesting";
import { isStrictlyInside, sameSpan, type Candidate, type Entity } from "../corpus/span";
import type { Decision } from "../decisions/lines";
import { entityOf, type SentenceLabels } from "../decisions/settle";
import type { Lesson } from "../ranking/learner";
import { inside, keyOf, outerText } from "../ranking/outerText";

/** What one step said about one mention. */
interface Source {
  readonly lesson: Lesson;
  /** Sorts the steps by time, and a step's mentions with those that were read first. */
  readonly step: string;
  readonly rank: string;
  readonly time: string;
  readonly tokens: readonly string[];
  readonly outer: Entity;
}

interface Entry {
  readonly sources: Set<Source>;
  /** One of the sources, and its lesson as it was taught. */
  chosen?: { source: Source; lesson: Lesson };
}

/** A model's predictions for a sentence, for an answer that was given at that time. Null if they must not be used. */
export type PredictionsFor = (tokens: readonly string[], time: string) => readonly Candidate[] | null | undefined;

/** What the decisions teach. An answer about many mentions of one outer entity is one lesson. */
export class Lessons {
  private readonly bySentence = new Map<object, Source[]>();
  private readonly entries = new Map<string, Entry>();
  private readonly touched = new Set<string>();
  private list: Lesson[] = [];
  private unpredicted: Entry[] = [];

  /** Without labels, forgets the sentence. */
  set(sentence: object, labels?: SentenceLabels): void {
    for (const source of this.bySentence.get(sentence) ?? []) {
      this.entries.get(source.step)!.sources.delete(source);
      this.touched.add(source.step);
    }
    this.bySentence.delete(sentence);
    if (!labels?.history.length) return;
    const sources = sourcesIn(labels);
    this.bySentence.set(sentence, sources);
    for (const source of sources) {
      getOrCreate(this.entries, source.step, () => ({ sources: new Set<Source>() })).sources.add(source);
      this.touched.add(source.step);
    }
  }

  /** Oldest first. A lesson stays the same object for as long as it stands, so the ranker need not learn it again. */
  current(predictionsFor: PredictionsFor = () => null): Lesson[] {
    const taught = (source: Source): Entry["chosen"] => {
      const predictions = predictionsFor(source.tokens, source.time);
      return {
        source,
        lesson: predictions ? { ...source.lesson, predictions: inside(source.outer, predictions) } : source.lesson,
      };
    };
    const lacks = ({ chosen }: Entry): boolean =>
      !!chosen && predictionsFor(chosen.source.tokens, chosen.source.time) === undefined;
    // All at once, because each change to an old lesson means learning everything again.
    const haveArrived = this.unpredicted.length > 0 && !this.unpredicted.some(lacks);
    if (haveArrived)
      for (const entry of this.unpredicted.splice(0)) entry.chosen = entry.chosen && taught(entry.chosen.source);
    if (this.touched.size === 0 && !haveArrived) return this.list;

    for (const step of this.touched) {
      const entry = this.entries.get(step)!;
      const [first] = [...entry.sources].sort((a, b) => (a.rank < b.rank ? -1 : 1));
      if (!first) this.entries.delete(step);
      else if (!isDeepStrictEqual(first.lesson, entry.chosen?.source.lesson)) {
        entry.chosen = taught(first);
        if (lacks(entry)) this.unpredicted.push(entry);
      }
    }
    this.touched.clear();
    this.list = [...this.entries.keys()].sort().map((step) => this.entries.get(step)!.chosen!.lesson);
    return this.list;
  }

  /** The sentences whose predictions are still awaited. */
  get awaited(): { tokens: readonly string[] }[] {
    return this.unpredicted.map(({ chosen }) => chosen!.source);
  }
}

/** A dispute teaches nothing. Nor does an audit's answer, which has no record of what it is to be compared with. */
function sourcesIn({ tokens, entities, history, disputes }: SentenceLabels): Source[] {
  const unusable = new Set(
    [...disputes.flatMap(({ sides }) => sides), ...history.filter(({ blind }) => blind && !blind.stood)].map(
      ({ step }) => step,
    ),
  );
  return outermost(entities).flatMap((outer) => {
    const isAbout = (decision: Decision): boolean =>
      !unusable.has(decision.step) &&
      (decision.verdict === "complete" ? sameSpan(decision, outer) : isStrictlyInside(decision, outer));
    return [...groupBy(history.filter(isAbout), ({ step }) => step).values()].map((decisions) => {
      const { time, step, id } = decisions[0]!;
      const whole = decisions.find(({ verdict }) => verdict === "complete");
      const those = (verdict: Decision["verdict"]): Entity[] => decisions.filter((each) => each.verdict === verdict);
      const lesson: Lesson = {
        ...outerText(tokens, outer),
        accepted: inside(outer, (whole?.inner ?? those("accept")).map(entityOf)),
        rejected: whole ? [] : inside(outer, those("reject").map(entityOf)),
        complete: whole !== undefined,
        inBulk: decisions.every(({ inBulk }) => inBulk),
      };
      return { lesson, step: `${time} ${step} ${keyOf(lesson)}`, rank: `${+lesson.inBulk} ${id}`, time, tokens, outer };
    });
  });
}
