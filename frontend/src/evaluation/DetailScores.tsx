import type { VNode } from "preact";
import type { F1Score } from "../agreement/detailRows";
import { Details } from "../agreement/Details";
import type { DetailScores as Scores, Estimate } from "../api/types";
import { asPoints, interval } from "./scores";

function inPoints(found: Estimate, more = ""): VNode {
  return (
    <span class="estimate" title={found.no_interval || undefined} data-undefined={found.value === null}>
      {asPoints(found.value)}
      <small>{found.undefined || interval(found)}</small>
      <small>{more}</small>
    </span>
  );
}

const f1InPoints = ({ precision, recall, f1 }: F1Score): VNode =>
  inPoints(f1, precision === null ? "" : `precision ${asPoints(precision)}, recall ${asPoints(recall)}`);

/** They are always of exact spans, whichever measure is chosen. */
export function DetailScores({ scores }: { scores: Scores }): VNode {
  return <Details scores={scores} shareName="Accuracy" unit="document" share={inPoints} f1={f1InPoints} />;
}
