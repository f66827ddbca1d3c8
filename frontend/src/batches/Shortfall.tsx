import type { VNode } from "preact";
import type { Batch, Project, Schemas } from "../api/types";
import { count, plural } from "../format";
import { kindOf } from "../kinds/registry";

type Shortfall = Schemas["Shortfall"];

function ofPractice(batch: Batch, { pages }: Shortfall): string {
  const why = "unmarked, stale, or with an archived label";
  if (pages < batch.pages)
    return `Left out, as no longer known answers (${why}): ${count(pages)} of its ${plural(batch.pages, "page")}.`;
  const gate = batch.pass_mark === null ? "" : ", and its pass mark holds nobody back";
  return `None of its pages is still a known answer (each is ${why}), so nobody can take it${gate}. Fix them under Adjudication, or close it and make another.`;
}

function ofWork(project: Project, batch: Batch, lacking: Shortfall): string {
  const noun = kindOf(project).items.noun;
  const pages = lacking.pages ? `, and ${count(lacking.pages)} of its ${plural(batch.pages, noun)}` : "";
  const what = `${count(lacking.answers)} of its ${plural(batch.planned_answers, "planned answer")}${pages}`;
  if (batch.state === "closed") return `It was closed without ${what}.`;
  const sentences = [`It lacks ${what}.`];
  if (lacking.waiting_pages) {
    const remedy = kindOf(project).items.arePages ? "Add books" : "Pool more";
    sentences.push(`The project has run out of free ${noun}s. ${remedy}, and the batch will go on.`);
  }
  if (lacking.answers > lacking.waiting_answers)
    sentences.push(`Some of its ${noun}s were deleted or taken for other work. A new batch can make up for them.`);
  return sentences.join(" ");
}

/** Says how much of its planned work a batch cannot get, and what to do about it. */
export function ShortfallNotice({ project, batch }: { project: Project; batch: Batch }): VNode | null {
  const { lacking } = batch;
  if (!lacking) return null;
  return (
    <p class={batch.state === "closed" ? "muted" : "notice warning"}>
      {batch.source === "practice" ? ofPractice(batch, lacking) : ofWork(project, batch, lacking)}
    </p>
  );
}
