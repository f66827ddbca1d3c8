import { useLocation } from "preact-iso";
import { siteUrl } from "../paths";

export const CASE_FILTERS = {
  open: {
    name: "To decide",
    empty: "Nothing waits for a decision",
    about: "Annotators disagree on these, or an answer has changed since the decision.",
  },
  stale: {
    name: "Stale",
    empty: "No decision is out of date",
    about: "An answer has changed, or work has been set aside, since these were decided.",
  },
  waiting: {
    name: "Waiting",
    empty: "No page is waiting for an answer",
    about: "Someone has yet to answer these. The answers so far differ, or the page was sent back.",
  },
  decided: {
    name: "Decided",
    empty: "Nothing is decided yet",
    about: "An adjudicator, or the majority, has settled these.",
  },
  agreed: {
    name: "Agreed",
    empty: "No page is agreed yet",
    about: "Everyone gave the same answer, which counts as gold.",
  },
  single: {
    name: "One answer",
    empty: "No page has just one answer",
    about: "Open one to check it, or to make it a known answer.",
  },
  known: {
    name: "Known answers",
    empty: "No known answers yet",
    about:
      "Known answers are used for practice and to check people’s work. To make one, open a page from any of these lists.",
  },
  "text-changed": {
    name: "Text corrected",
    empty: "No span needs a look",
    about: "The words of a span have been corrected since it was marked. Saving the page’s gold clears the mark.",
  },
};

export type CaseFilter = keyof typeof CASE_FILTERS;

export function useCaseFilter(): CaseFilter {
  const { shelf = "" } = useLocation().query;
  return Object.hasOwn(CASE_FILTERS, shelf) ? (shelf as CaseFilter) : "open";
}

/** The address of a case or, with no item, of the case list. */
export function caseAddress(project: number, filter: CaseFilter = "open", item?: number | null): string {
  let path = `projects/${project}/adjudication`;
  if (item) path += `/${item}`;
  if (filter !== "open") path += `?shelf=${filter}`;
  return siteUrl(path);
}
