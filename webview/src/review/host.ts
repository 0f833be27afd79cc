import type { ReviewPanelApi, ReviewPanelEvent } from "../../../server/src/protocol/reviewPanel";
import { connect } from "../shared/host";

export const host = connect<ReviewPanelApi, ReviewPanelEvent, never>();
