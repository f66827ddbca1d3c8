import { useQuery } from "@tanstack/preact-query";
import { useEffect, useState } from "preact/hooks";
import { api, call } from "../../../../api/client";
import { problemOf } from "../../../../api/errors";
import { apiQuery } from "../../../../api/queries";
import type { Schemas } from "../../../../api/types";
import { capital } from "../../../../format";
import type { Mark, SpanEditor } from "../spanEditor";
import { marksAlike, titleBefore, wordsKey } from "./likeMentions";
import type { Entities, Entity } from "./wording";

type Guess = Schemas["Guess"];

const ROUTE = "/api/projects/{project_id}/authority/guesses/";
const TYPING_PAUSE_MS = 90;
const LONGEST_WORDS = 200;
/** Best first. */
const CLEAR_FITS: Guess["fit"][] = ["linked", "same", "part"];

export type Offer = Entity & Pick<Guess, "reason" | "fit">;

export interface Question {
  project: number;
  page: number;
  editor: SpanEditor;
  mark: Mark;
  entities: Entities;
  /** Leave out the entities that others have made, and that have not been shared. */
  blind: boolean;
}

function paramsOf({ project, page, editor, mark, blind }: Question, typed: string) {
  const words = [...editor.pageText.slice(mark)].slice(0, LONGEST_WORDS).join("");
  return {
    path: { project_id: project },
    query: { words, q: typed, label: mark.label, page, start: mark.start, blind },
  };
}

/** The server may not have heard yet how these words were linked a moment ago, so the page itself is asked first. */
function fromThisPage({ editor, mark, entities }: Question): Offer[] {
  const distance = (other: Mark): number => Math.abs(other.start - mark.start);
  const titleOf = (other: Mark): string | undefined => titleBefore(editor.pageText, other)?.key;
  const alike = marksAlike(editor, mark).filter((other) => !other.suggested && titleOf(other) === titleOf(mark));
  const offers = new Map<string, Offer>();
  for (const other of [mark, ...alike.sort((a, b) => distance(a) - distance(b))]) {
    if (!other.link) continue;
    const entity = entities.get(other.link) ?? { link: other.link, name: "…", type: "", note: "" };
    const ownReason = mark.suggested ? capital(editor.pendingName) : "✓ Its link now";
    const reason = other === mark ? ownReason : "These words have it on this page";
    if (!offers.has(entity.link)) offers.set(entity.link, { ...entity, reason, fit: "linked" });
  }
  return [...offers.values()];
}

/** What can still be offered when the server cannot be reached. */
function knownOffline({ entities }: Question, typed: string): Offer[] {
  const matching = [...entities.values()].filter(({ name }) => wordsKey(name).includes(wordsKey(typed)));
  return matching.map((entity) => ({ ...entity, reason: "Used on this page", fit: typed ? "part" : "none" }));
}

function useAfterPause(typed: string): string {
  const [asked, setAsked] = useState(typed);
  useEffect(() => {
    const timer = setTimeout(() => setAsked(typed), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  return asked;
}

export interface Guesses {
  /** Best first. */
  offers: Offer[];
  /** How many of them, from the first, answer what is typed now. The rest are an earlier reply's. */
  settled: number;
  waiting: boolean;
  problem: string;
}

export function useGuesses(question: Question, typed: string): Guesses {
  const asked = useAfterPause(typed);
  const found = useQuery({
    ...apiQuery(ROUTE, { params: paramsOf(question, asked) }),
    placeholderData: (earlier) => earlier,
  });
  const problem = problemOf(found);
  const waiting = !problem && (asked !== typed || !found.data || found.isPlaceholderData);
  const first = typed ? [] : fromThisPage(question);
  const rest: Offer[] = problem ? knownOffline(question, typed) : (found.data ?? []);
  const all = [...first, ...rest];
  const offers = all.filter(({ link }, index) => all.findIndex((other) => other.link === link) === index);
  return { offers, settled: waiting ? first.length : offers.length, waiting, problem };
}

/**
 * The best guess, for someone who has not seen it. It is refused unless its name fits, and fits better than any other.
 * Of two that fit equally, one that has the span's label as its `type` is the better.
 */
export async function clearGuess(question: Question, typed: string, type: string): Promise<Entity> {
  const [first, ...others] = await call(api.GET(ROUTE, { params: paramsOf(question, typed) }));
  if (!first || first.fit === "none") throw new Error("Nothing in the list matches.");
  const asGood = CLEAR_FITS.slice(0, CLEAR_FITS.indexOf(first.fit) + 1);
  const isRival = (other: Guess): boolean => asGood.includes(other.fit) && (other.type === type || first.type !== type);
  if (!CLEAR_FITS.includes(first.fit) || others.some(isRival)) throw new Error("No guess is clearly the best.");
  return first;
}
