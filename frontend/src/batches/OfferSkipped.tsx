import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, call, inProject } from "../api/client";
import type { Project, Schemas } from "../api/types";
import { count, plural } from "../format";
import { kindOf } from "../kinds/registry";
import { ActionButton } from "../ui/forms";

function outcomeOf({ pages, seen_by_all, batch, people }: Schemas["Offered"], noun: string): string {
  const sentences = [];
  if (batch) sentences.push(`${plural(pages, noun)} went to ${people.join(", ")}, as “${batch}”.`);
  else if (pages) sentences.push(`${plural(pages, noun)} went back to the open queue.`);
  if (seen_by_all) {
    const remedy = pages && !batch ? "Invite someone new." : "Invite someone new, and offer them again.";
    sentences.push(`Everyone here has already seen ${count(seen_by_all)} of the skipped ${noun}s. ${remedy}`);
  }
  return sentences.join(" ") || "They are all on offer already.";
}

export function OfferSkipped({ project }: { project: Project }): VNode {
  const [outcome, setOutcome] = useState("");
  async function offer(): Promise<void> {
    const offered = await call(api.POST("/api/projects/{project_id}/offer-skipped/", inProject(project.id)));
    setOutcome(outcomeOf(offered, kindOf(project).items.noun));
  }
  return (
    <div class="row">
      <ActionButton onClick={offer}>Offer skipped pages to others</ActionButton>
      <small role="status">{outcome}</small>
    </div>
  );
}
