import type { VNode } from "preact";
import type { ReviewStatus } from "../../../server/src/protocol/questions";
import { counted } from "../../../server/src/protocol/runsPanelText";

const points = (share: number): string => (100 * share).toFixed(0);

/** How far the work has got, and how good the corpus is if it stops here. */
export function Progress({ status, onMeasure }: { status: ReviewStatus; onMeasure: () => void }): VNode {
  const { outer, complete, covered, estimate, blindAnswers, gainPer100, heldOut } = status;
  const parts = [
    ["complete", complete, "complete"],
    ["covered", covered, "covered by a group or frame"],
    ["untouched", outer - complete - covered, "untouched"],
  ] as const;
  const { value = 0, low = 0, high = 0 } = estimate?.f1 ?? {};
  return (
    <div class="progress">
      <figure>
        <div class="track" role="img" aria-label={`${complete} of ${outer} distinct outer entities are complete`}>
          {parts.map(([name, count]) => (
            <span class={name} style={{ flexGrow: count }} />
          ))}
        </div>
        <figcaption>
          {parts.map(([name, count, text]) => (
            <span>
              <i class={name} /> {count.toLocaleString("en")} {text}
            </span>
          ))}
          {heldOut.mentions > 0 && (
            <span>{`Dev and test: ${heldOut.complete.toLocaleString("en")} of ${counted(heldOut.mentions, "mention")}`}</span>
          )}
        </figcaption>
      </figure>
      <figure>
        <div class="track scale" role="img" aria-label="The estimated F1 on a scale from 0 to 100">
          {estimate && <span class="interval" style={{ left: `${100 * low}%`, width: `${100 * (high - low)}%` }} />}
          {estimate && <span class="value" style={{ left: `${100 * value}%` }} />}
        </div>
        <figcaption>
          {estimate ? (
            <span title={`Precision ${points(estimate.precision.value)}, recall ${points(estimate.recall.value)}`}>
              <b>F1 {points(value)}</b> ({points(low)} to {points(high)}) from {counted(blindAnswers, "blind card")}
            </span>
          ) : (
            <button class="link" onClick={onMeasure}>
              Measure the F1 with blind cards
            </button>
          )}
          <span>100 more actions: about +{(100 * gainPer100).toFixed(1)}</span>
        </figcaption>
      </figure>
    </div>
  );
}
