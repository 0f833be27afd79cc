import type { VNode } from "preact";
import type { GroupSummary, Queue, Verdict } from "../../../server/src/protocol/reviewPanel";
import { counted } from "../../../server/src/protocol/runsPanelText";
import { Empty } from "../shared/states";
import { Button } from "../shared/toolkit";
import { Filters } from "./filters";
import { GroupCard, nestingOf } from "./groupCard";
import { keepFocus, Key, useKeys } from "./keys";
import { NO_FILTER, type Session } from "./session";

export function QueueView({ session, queue }: { session: Session; queue: Queue }): VNode {
  const { filter } = session.state.bookmark;
  const { group, upcoming, counts } = queue;
  const decideAll = (verdict: Verdict["verdict"]) => (): void =>
    void session.act((corpus) => session.call("decideAll", { corpus, filter, verdict }));
  useKeys(group ? { e: decideAll("accept"), "shift+e": decideAll("reject") } : {});
  return (
    <>
      <Filters filter={filter} facets={queue.facets} onChange={(change) => void session.filterBy(change)} />
      {group ? (
        <div class="columns">
          <GroupCard key={group.key} session={session} group={group} types={queue.types} />
          <aside class="stack">
            {upcoming.length > 0 && <Upcoming groups={upcoming} onChoose={(key) => void session.show(key)} />}
            <div class="row">
              <Key name="E" onPress={decideAll("accept")}>{`Accept all ${counts.left.toLocaleString("en")}…`}</Key>
              <Key name="Shift+E" onPress={decideAll("reject")}>
                Reject all…
              </Key>
            </div>
          </aside>
        </div>
      ) : counts.filteredOut > 0 ? (
        <Empty title="Nothing passes the filters">
          <p>They hide {counted(counts.filteredOut, "suggestion")}.</p>
          <Button
            onClick={() =>
              void session.filterBy({ type: undefined, outerType: undefined, file: undefined, ...NO_FILTER })
            }
          >
            Clear the filters
          </Button>
        </Empty>
      ) : (
        <Empty title="The queue is empty">
          <p>
            To find more, run <b>Nestling: Train nested-from-flat</b>. A model sees entities that never stand alone, and
            it learns from your decisions.
          </p>
        </Empty>
      )}
    </>
  );
}

function Upcoming({ groups, onChoose }: { groups: readonly GroupSummary[]; onChoose: (key: string) => void }): VNode {
  return (
    <nav aria-label="Next groups" class="upcoming">
      <h3 class="muted">Next</h3>
      {groups.map((group) => (
        <button key={group.key} onMouseDown={keepFocus} onClick={() => onChoose(group.key)}>
          <span class="text" dir="auto">
            {group.text}
          </span>
          <span class="muted">{nestingOf(group)}</span>
          <span class="size">{group.size.toLocaleString("en")}</span>
        </button>
      ))}
    </nav>
  );
}
