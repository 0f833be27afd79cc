import type { Connection } from "vscode-languageserver";
import { REVIEW_CHANGED, reviewRequest } from "../../protocol/reviewPanel";
import { answerPanel } from "../panelRequests";
import type { Service } from "../service";
import { reviewHandlers } from "./panel";

export function registerReview(connection: Connection, service: Service): void {
  answerPanel(connection, reviewRequest, reviewHandlers(service));
  service.review.onDidChange(() => void connection.sendNotification(REVIEW_CHANGED));
}
