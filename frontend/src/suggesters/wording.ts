import type { Schemas, Suggester } from "../api/types";
import { count, percent, plural, when } from "../format";

export interface State {
  /** A word or two, for its tag. */
  name: string;
  tone: "" | "done" | "running" | "failed";
  /** What is happening, or what is wrong, in a sentence or two. */
  detail: string;
}

const sentence = (text: string): string => (/[.!?…]$/.test(text) ? text : `${text}.`);

const sentences = (...parts: (string | false | null)[]): string =>
  parts.flatMap((part) => (part ? sentence(part) : [])).join(" ");

const NO_WORKER = "No worker has taken it yet. It will start when one does";

function failure({ last_error, retry_at, pages_failed, reads_pages }: Suggester): State {
  const detail = sentences(
    last_error,
    pages_failed > 0 && `It has given up on ${plural(pages_failed, "page")}`,
    retry_at && `It will try again at ${when(retry_at)}`,
    reads_pages && "Labelling goes on meanwhile",
  );
  return { name: "error", tone: "failed", detail };
}

export function stateOf(suggester: Suggester): State {
  const { job, pages_requested, pages_waiting } = suggester;
  // One that costs money is unavailable whenever it has nothing left to send, so an error says more.
  if (suggester.unavailable && !(suggester.is_metered && suggester.last_error)) {
    return {
      name: suggester.is_metered ? "not sending" : "cannot read",
      tone: "running",
      detail: suggester.unavailable,
    };
  }
  if (job?.no_worker) return { name: "waiting", tone: "running", detail: sentence(NO_WORKER) };
  if (suggester.last_error) return failure(suggester);
  if (job && !suggester.reads_pages) return { name: "importing", tone: "running", detail: sentences(job.message) };
  if (job) {
    const progress =
      pages_waiting > 0 && `${count(pages_requested - pages_waiting)} of ${plural(pages_requested, "page")}`;
    return { name: "reading", tone: "running", detail: sentences(progress || job.message) };
  }
  if (suggester.pages_failed) return failure(suggester);
  return suggester.enabled ? { name: "on", tone: "done", detail: "" } : { name: "off", tone: "", detail: "" };
}

export function acceptance({ shown, kept }: { shown: number; kept: number }): string {
  return shown ? `${count(kept)} of ${plural(shown, "suggestion")} accepted (${percent(kept / shown)})` : "";
}

/** The figures under its name. */
export function factsOf(suggester: Suggester): string[] {
  const { entries, pages_read, reads_pages, dropped } = suggester;
  const facts = [
    entries === null ? "" : plural(entries, "entry"),
    reads_pages ? `${plural(pages_read, "page")} read` : `${plural(pages_read, "page")} covered`,
    dropped ? `${plural(dropped, "prediction")} dropped for not fitting the text` : "",
    acceptance(suggester),
  ];
  return facts.filter(Boolean);
}

const MOST_NAMED = 6;

/** Empty if all its labels stand for one of the project's. */
export function unmappedNote({ labels }: Suggester): string {
  const names = labels.filter(({ label }) => label === null).map(({ name }) => name);
  if (!names.length) return "";
  const others = names.length - MOST_NAMED;
  const listed = names.slice(0, MOST_NAMED).join(", ") + (others > 0 ? ` and ${count(others)} more` : "");
  if (names.length === labels.length) return `It suggests nothing, since none of its labels is mapped: ${listed}.`;
  return `Left out, since no label of yours is chosen for ${names.length > 1 ? "them" : "it"}: ${listed}.`;
}

export function removalWarning({ name, entries, pages_read, is_metered }: Suggester): string {
  const going = ["settings"];
  if (entries !== null) going.push(`list of ${plural(entries, "entry")}`);
  if (pages_read) going.push(`predictions for ${plural(pages_read, "page")}`);
  return sentences(
    `Remove “${name}”?`,
    `Its ${new Intl.ListFormat("en-GB").format(going)} will be deleted, and this cannot be undone`,
    is_metered && pages_read > 0 && "Reading those pages again may cost money",
    "People’s answers stay, including the suggestions that they accepted",
  );
}

/** Why some of the pages that people hold get no suggestions. Empty if all may get them. */
export function withheldNote({ total, measuring, at_random, overlapped }: Schemas["HeldPages"]): string {
  const reasons = [
    overlapped > 0 && `${count(overlapped)} to be labelled twice`,
    at_random > 0 && `${count(at_random)} in the random sample`,
    measuring > 0 && `${count(measuring)} in an audit or a test`,
  ].filter((reason) => reason !== false);
  if (!reasons.length) return "";
  const without = measuring + at_random + overlapped;
  return sentences(
    `No suggestions are shown on ${count(without)} of the ${plural(total, "page")} that people are working on: ${reasons.join(", ")}`,
    without > measuring && "You can change that under “Which pages get suggestions”",
  );
}
