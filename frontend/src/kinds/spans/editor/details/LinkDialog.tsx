import { skipToken, useMutation, useQuery } from "@tanstack/preact-query";
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { inProject } from "../../../../api/client";
import { messageOf, problemOf } from "../../../../api/errors";
import { apiQuery } from "../../../../api/queries";
import type { Project, Schemas } from "../../../../api/types";
import { labelName } from "../../../../format";
import { Dialog } from "../../../../ui/Dialog";
import { Key } from "../../../../ui/keys";
import { Problem } from "../../../../ui/states";
import { clearGuess, type Offer, type Question, useGuesses } from "./guesses";
import { InContext } from "./InContext";
import type { Linker } from "./linker";
import { LONGEST_NAME, makeEntity, NewEntity } from "./NewEntity";
import { type Entity, shortened } from "./wording";

const OUTSIDE = "/api/projects/{project_id}/authority/outside/";
const SERVICES_KEPT_MS = 10 * 60_000;

type Candidate = Schemas["OutsideCandidate"];

const focusOn = (input: HTMLInputElement | null): void => input?.focus();

interface Row {
  key: string;
  content: ComponentChildren;
  choose: () => void;
}

/** The site's outside services, and what they know of a name. Nothing is sent to them until a name is given. */
function useOutside(project: number, name: string | undefined) {
  const listing = apiQuery(OUTSIDE, inProject(project));
  const services = useQuery({ ...listing, staleTime: SERVICES_KEPT_MS, gcTime: SERVICES_KEPT_MS }).data ?? [];
  const asking = apiQuery(OUTSIDE, { params: { path: { project_id: project }, query: { q: name } } });
  const found = useQuery(name ? asking : { ...asking, queryFn: skipToken });
  const results = name ? (found.data ?? []) : [];
  const problems = [problemOf(found), ...results.map(({ error }) => error)].filter(Boolean);
  return { services, results, problem: problems.join(" "), waiting: Boolean(name) && !found.data && !problems.length };
}

function OfferContent({ offer }: { offer: Offer }): VNode {
  return (
    <>
      <b dir="auto">{offer.name}</b>
      <small dir="auto">{[offer.type, shortened(offer.note, 90)].filter(Boolean).join(" · ")}</small>
      {offer.reason && <span class="tag">{shortened(offer.reason, 48)}</span>}
    </>
  );
}

function CandidateContent({ candidate, service }: { candidate: Candidate; service: string }): VNode {
  return (
    <>
      <b dir="auto">{candidate.name}</b>
      <small dir="auto">{shortened(candidate.description || candidate.types.join(", "), 120)}</small>
      <span class="tag">{shortened(service, 32)}</span>
    </>
  );
}

function Rows({ rows, chosen, busy }: { rows: Row[]; chosen: number; busy: boolean }): VNode {
  const list = useRef<HTMLUListElement>(null);
  useLayoutEffect(() => list.current?.children[chosen]?.scrollIntoView({ block: "nearest" }), [chosen]);
  return (
    <ul ref={list} id="link-options" class="options" role="listbox" aria-label="Entities" aria-busy={busy}>
      {rows.map(({ key, content, choose }, index) => (
        <li
          key={key}
          id={`link-option-${index}`}
          role="option"
          aria-selected={index === chosen}
          onMouseDown={(event) => event.preventDefault()} // The search box keeps the focus.
          onClick={(event) => event.detail < 2 && choose()}
        >
          {content}
        </li>
      ))}
    </ul>
  );
}

interface Props extends Omit<Question, "project"> {
  project: Project;
  linker: Linker;
  onClose: () => void;
}

/** Searches the authority list for the entity that a span names. */
export function LinkDialog({ project, linker, onClose, ...props }: Props): VNode {
  const { editor, mark } = props;
  const question = { ...props, project: project.id };
  const [text, setText] = useState("");
  const [moved, setMoved] = useState(0);
  const [making, setMaking] = useState(false);
  const [lookedUp, setLookedUp] = useState<string>();
  const typed = text.trim();
  const name = typed || shortened(editor.pageText.slice(mark).replace(/-\n\s*(?=\p{Ll})/gu, ""), LONGEST_NAME);
  const type = labelName(mark.label, project.labels);
  const guesses = useGuesses(question, typed);
  // A name that fits nothing is most likely new, whereas "she" most likely means an entity that was used lately.
  const likely = guesses.offers.filter(({ fit }) => fit !== "none" || /^\p{Ll}/u.test(name));
  const outside = useOutside(project.id, lookedUp);

  function link(entity: Entity | undefined): void {
    linker.link(mark, entity);
    onClose();
  }
  const taking = useMutation({
    mutationFn: ({ name, description, outside_id }: Candidate) =>
      makeEntity(project.id, {
        name: shortened(name, LONGEST_NAME),
        type,
        note: shortened(description, 2000),
        outside_ids: [outside_id],
      }),
  });
  function take(candidate: Candidate): void {
    if (!taking.isPending) taking.mutate(candidate, { onSuccess: link });
  }
  function lookUp(words: string | undefined): void {
    setLookedUp(words);
    setMoved(0);
  }

  const offerRow = (offer: Offer): Row => ({
    key: `entity ${offer.link}`,
    content: <OfferContent offer={offer} />,
    choose: () => link(offer),
  });
  const action = (key: string, content: ComponentChildren, choose: () => void): Row => ({ key, content, choose });
  const newRow = action(
    "new",
    <span>
      + New entity “<bdi>{name}</bdi>”…
    </span>,
    () => setMaking(true),
  );

  function rowsOfList(): Row[] {
    const rows = likely.map(offerRow);
    if (guesses.waiting && !guesses.offers.length) return rows;
    rows.push(newRow);
    if (outside.services.length) {
      const where = outside.services.map((service) => service.name).join(", ");
      rows.push(action("outside", `↗ Look it up in ${shortened(where, 60)}`, () => lookUp(name)));
    }
    if (mark.link)
      rows.push(
        action("unlink", [<span key="words">× Unlink</span>, !text && <Key key="key" name="Delete" />], () =>
          link(undefined),
        ),
      );
    return [...rows, ...guesses.offers.filter((offer) => !likely.includes(offer)).map(offerRow)];
  }
  function rowsFromOutside(): Row[] {
    if (outside.waiting) return [];
    const found = outside.results.flatMap(({ service, name, candidates = [] }) =>
      candidates.map((candidate, index) =>
        action(`${service}/${index}`, <CandidateContent candidate={candidate} service={name} />, () => take(candidate)),
      ),
    );
    return [...found, action("back", "‹ Back to the project’s list", () => lookUp(undefined)), newRow];
  }
  const rows = lookedUp ? rowsFromOutside() : rowsOfList();
  const waiting = lookedUp ? outside.waiting : guesses.waiting;
  const chosen = Math.min(moved, Math.max(0, rows.length - 1));

  /** A row that answers an earlier search is never taken. */
  function onEnter(): void {
    if (!waiting || (!lookedUp && moved < guesses.settled)) return rows[chosen]?.choose();
    if (lookedUp || moved > 0) return;
    void linker.linkLater(mark, clearGuess(question, typed, type));
    onClose();
  }
  function onKeyDown(event: KeyboardEvent): void {
    if (event.isComposing) return;
    if (event.key === "ArrowDown") setMoved(waiting ? moved + 1 : (chosen + 1) % rows.length);
    else if (event.key === "ArrowUp")
      setMoved(waiting ? Math.max(0, moved - 1) : (chosen + rows.length - 1) % rows.length);
    else if (event.key === "Enter") {
      if (!event.repeat) onEnter();
    } else if (event.key === "Delete" && !text && mark.link && !event.repeat) link(undefined);
    else return;
    event.preventDefault();
  }

  const problem = lookedUp ? outside.problem : guesses.problem;
  let status = "";
  if (waiting || taking.isPending) status = "Looking…";
  else if (problem) status = lookedUp ? "" : "Only the entities of this page are listed.";
  else if (lookedUp && !outside.results.some(({ candidates }) => candidates?.length)) status = "Nothing was found.";
  else if (!lookedUp && !likely.length) status = "Nothing in the list matches.";
  return (
    <Dialog title={making ? "A new entity" : "Link to an entity"} onClose={onClose}>
      <InContext pageText={editor.pageText} extent={mark} />
      {making ? (
        <NewEntity
          project={project.id}
          name={name}
          type={type}
          passedOver={guesses.offers}
          onMade={link}
          onCancel={() => setMaking(false)}
        />
      ) : (
        <>
          <input
            ref={focusOn}
            role="combobox"
            aria-label="Search the entities"
            aria-expanded="true"
            aria-controls="link-options"
            aria-activedescendant={rows.length ? `link-option-${chosen}` : undefined}
            placeholder="Type to search by name, alias or id"
            maxLength={LONGEST_NAME}
            dir="auto"
            autocomplete="off"
            value={text}
            onInput={(event) => {
              setText(event.currentTarget.value);
              lookUp(undefined);
            }}
            onKeyDown={onKeyDown}
          />
          <Problem message={messageOf(taking.error) || problem} />
          <Rows rows={rows} chosen={chosen} busy={waiting || taking.isPending} />
          <small class="link-status">
            <span role="status">{status}</span>
            <span>↑ ↓ choose, and Enter takes it</span>
          </small>
        </>
      )}
    </Dialog>
  );
}
