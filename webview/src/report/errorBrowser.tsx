import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { EntityError, ErrorGroup, ErrorKind, ErrorList, SentencePlace } from "../../../server/src/protocol/report";
import { sourceName } from "../../../server/src/protocol/sourceNames";
import { Prose, type ProseMark } from "../shared/prose";
import { Button } from "../shared/toolkit";
import { useActions } from "./actions";
import { Section } from "./dataTable";
import type { Table } from "./tableText";

const PAGE = 20;

const kinds: Record<ErrorKind, { title: string; meaning: string }> = {
  "part-of-name": { title: "Part of a name", meaning: "It has the type of the entity around it, as a surname has." },
  "wrong-type": { title: "Wrong type", meaning: "The right words have another type." },
  boundary: { title: "Boundary", meaning: "An entity of the same type overlaps it." },
  "never-alone": { title: "Never seen alone", meaning: "The training labels never have these words as an entity." },
  other: { title: "Other", meaning: "None of the other kinds explains it." },
};

/** False and missed entities by kind. */
export function ErrorBrowser({ errors, about }: { errors: ErrorList; about: string }): VNode {
  const table = useMemo(() => errorTable(errors), [errors]);
  const paths = useMemo(() => [...new Set(errors.sentences.map(({ path }) => path))], [errors]);
  return (
    <Section title="Errors" about={about} table={table}>
      {errors.groups.length === 0 && <p>There are none.</p>}
      {[true, false].map((within) => {
        const groups = errors.groups.filter((group) => group.within === within);
        const most = Math.max(...groups.map((group) => group.errors.length));
        return (
          groups.length > 0 && (
            <div class="error-groups">
              <h3>{within ? "Within" : "Out"}</h3>
              {groups.map((group) => (
                <Group
                  key={group.side + group.kind}
                  group={group}
                  sentences={errors.sentences}
                  paths={paths}
                  most={most}
                />
              ))}
            </div>
          )
        );
      })}
    </Section>
  );
}

function Group({
  group,
  sentences,
  paths,
  most,
}: {
  group: ErrorGroup;
  sentences: ErrorList["sentences"];
  paths: readonly string[];
  most: number;
}): VNode {
  const [shown, setShown] = useState(PAGE);
  const { errors, side } = group;
  return (
    <details class={`error-group ${side}`}>
      <summary>
        <span class="side">{side === "false" ? "False" : "Missed"}</span>
        <span class="grow">{titleOf(group)}</span>
        <span class="bar" aria-hidden="true">
          <span style={{ width: `${(100 * errors.length) / most}%` }} />
        </span>
        <span class="count">{errors.length.toLocaleString("en")}</span>
      </summary>
      <p class="muted">{kinds[group.kind].meaning} The commonest come first.</p>
      <ul>
        {errors.slice(0, shown).map((error) => (
          <Mistake error={error} side={side} place={sentences[error.sentence]!} paths={paths} />
        ))}
      </ul>
      {shown < errors.length && (
        <Button look="quiet" onClick={() => setShown(shown * 3)}>
          Show more of the {(errors.length - shown).toLocaleString("en")} left
        </Button>
      )}
    </details>
  );
}

function Mistake({
  error,
  side,
  place,
  paths,
}: {
  error: EntityError;
  side: ErrorGroup["side"];
  place: SentencePlace;
  paths: readonly string[];
}): VNode {
  const { reveal } = useActions();
  const { entity, outer, instead } = error;
  const marks: ProseMark[] = [{ ...entity, look: side === "false" ? "wrong" : "missed" }];
  if (outer) marks.push({ ...outer, look: "labelled" });
  const where = useMemo(() => sourceName(place.path, paths), [place, paths]);
  return (
    <li>
      <div class="grow">
        <Prose tokens={place.tokens} marks={marks} context={6} />
        {instead && (
          <p class="muted instead">
            {side === "false" ? "Labelled" : "Predicted"}: “{wordsOf(place, instead)}” as {instead.type}
          </p>
        )}
      </div>
      {reveal ? (
        <button class="link" title="Show it in its file" onClick={() => reveal({ ...place, ...entity })}>
          {where}
        </button>
      ) : (
        <span class="muted" title={`${place.documentId}, sentence ${place.sentenceIndex + 1}`}>
          {where}
        </span>
      )}
    </li>
  );
}

function errorTable({ groups, sentences }: ErrorList): Table {
  const rows = groups.flatMap((group) =>
    group.errors.map(({ sentence, entity, outer }) => {
      const place = sentences[sentence]!;
      const what = [wordsOf(place, entity), entity.type, outer ? wordsOf(place, outer) : ""];
      return [group.side, titleOf(group), ...what, place.documentId, place.sentenceIndex + 1];
    }),
  );
  return { columns: ["Error", "Kind", "Text", "Type", "Inside", "Document", "Sentence"], rows };
}

function titleOf({ kind, within }: ErrorGroup): string {
  return kind === "wrong-type" && within ? "Wrong type inside a name" : kinds[kind].title;
}

function wordsOf({ tokens }: SentencePlace, { start, end }: EntityError["entity"]): string {
  return tokens.slice(start, end).join(" ");
}
