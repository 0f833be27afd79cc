import type { VNode } from "preact";
import type { Pair } from "../../../server/src/protocol/agreement";
import { counted } from "../../../server/src/protocol/runsPanelText";
import { Busy, Empty, Notice } from "../shared/states";
import { useAnswer } from "../shared/useAnswer";
import { host } from "./host";
import type { Session } from "./session";

const percent = (share: number): string => (100 * share).toFixed(1);

/** What `nestling agree` prints. */
export function AgreementView({ session }: { session: Session }): VNode {
  const { value, failure } = useAnswer({ corpus: session.bookmark.corpus, status: session.status }, ({ corpus }) =>
    host.call("agreement", { corpus }),
  );
  if (failure) return <Notice tone="error">{failure}</Notice>;
  if (!value) return <Busy>Comparing the answers</Busy>;
  return (
    <div class="stack">
      {value.disputes > 0 && (
        <Notice tone="warning">The queue begins with {counted(value.disputes, "open dispute")}.</Notice>
      )}
      {value.pairs.map((pair) => (
        <PairView pair={pair} />
      ))}
      {value.pairs.length === 0 && (
        <Empty title="No two people have read the same mention yet">
          List the annotators in nestling.json. Each then gets the same blind cards, and after a merge they are compared
          here.
        </Empty>
      )}
    </div>
  );
}

function PairView({ pair }: { pair: Pair }): VNode {
  const { authors, cards, blind, spans, alpha, types, disagreements } = pair;
  const rows = Object.keys(types).length > 0 ? [["All types", pair] as const, ...Object.entries(types)] : [];
  return (
    <section class="stack agreement">
      <h3>{authors.join(" and ")}</h3>
      <p class="muted">
        Both have read {counted(cards, "card")} ({blind} blind) and {counted(spans, "single span")}.
        {alpha !== null && ` Krippendorff's α over candidate spans is ${alpha.toFixed(3)}.`} Disagreements:{" "}
        {Object.entries(disagreements)
          .map(([kind, count]) => `${count} of ${kind}`)
          .join(", ")}
        .
      </p>
      {rows.length > 0 && (
        <table>
          <tr>
            {["", "F1", "95% interval", "Both", ...authors].map((name) => (
              <th scope="col">{name}</th>
            ))}
          </tr>
          {rows.map(([name, { f1, interval, both, marked }]) => (
            <tr>
              <th scope="row">{name}</th>
              {[percent(f1), `${percent(interval.low)} to ${percent(interval.high)}`, both, ...marked].map((cell) => (
                <td>{cell}</td>
              ))}
            </tr>
          ))}
        </table>
      )}
    </section>
  );
}
