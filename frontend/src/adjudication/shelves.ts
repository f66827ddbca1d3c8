import { useLocation } from "preact-iso";
import { at } from "../paths";

export const SHELVES = {
  open: {
    name: "To decide",
    empty: "Nothing waits for a decision",
    about: "People differ on these, or their gold is stale.",
  },
  stale: { name: "Stale", empty: "No gold is stale", about: "An answer has changed since these were decided." },
  waiting: {
    name: "Still out",
    empty: "No page is waiting for an answer",
    about: "People differ so far, or the page was sent back, and someone has yet to answer.",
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
    about: "For practice, and for checking work. Open any page here to make it one.",
  },
};

export type Shelf = keyof typeof SHELVES;

export function useShelf(): Shelf {
  const { shelf = "" } = useLocation().query;
  return Object.hasOwn(SHELVES, shelf) ? (shelf as Shelf) : "open";
}

/** Of a page on the shelf or, with none, of the shelf itself. */
export const address = (project: number, shelf: Shelf = "open", page?: number | null): string =>
  at(`projects/${project}/adjudication${page ? `/${page}` : ""}${shelf === "open" ? "" : `?shelf=${shelf}`}`);
