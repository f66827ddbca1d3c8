import { keepPreviousData, useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, call } from "../api/client";
import { apiQuery } from "../api/queries";
import { ONLY_WHEN_ASKED, refresh } from "../api/queryClient";
import type { Book, Schemas } from "../api/types";
import { count, plural } from "../format";
import { headingOf } from "../pages/places";
import { siteUrl } from "../paths";
import { Dialog } from "../ui/Dialog";
import { ActionButton, Choice, Field, Form } from "../ui/forms";
import { Loaded } from "../ui/states";
import type { Mending } from "./doubts";
import { ScanLine } from "./ScanLine";

type Place = Schemas["PlaceInfo"];

const MENDING = "/api/books/{book_id}/mending/";

const keyOf = ({ page, line, start }: Place): string => `${page}/${line}/${start}`;

function PlaceRow(props: { place: Place; mending: Mending; chosen: boolean; onToggle: () => void }): VNode {
  const { place, mending, chosen } = props;
  const characters = [...place.text];
  const after = place.start + [...mending.error].length;
  return (
    <li>
      <Choice checked={chosen} onChange={props.onToggle}>
        <small class="below">
          {headingOf(place)}, line {place.line + 1}
        </small>
        <ScanLine picture={place} box={place.box} />
        <span class="difference" dir="auto">
          {characters.slice(0, place.start).join("")}
          {chosen ? <del>{mending.error}</del> : mending.error}
          {chosen && <ins>{mending.replacement}</ins>}
          {characters.slice(after).join("")}
        </span>
      </Choice>
    </li>
  );
}

function Outcome({ book, mended }: { book: Book; mended: Schemas["Mended"] }): VNode {
  const [undone, setUndone] = useState<Schemas["OperationInfo"]>();
  const { places, changed_since, operation } = mended;
  async function undo(import_id: number): Promise<void> {
    const params = { path: { collection_id: book.collection, import_id } };
    setUndone(await call(api.POST("/api/collections/{collection_id}/operations/{import_id}/undo/", { params })));
    refresh();
  }
  if (undone) {
    const isWhole = undone.state === "undone" && !Object.keys(undone.kept).length;
    return (
      <p class="notice good" role="status">
        {isWhole ? "That has been undone." : "Part of that has been undone. Activity says what is left."}
      </p>
    );
  }
  return (
    <>
      <p class="notice good" role="status">
        Mended {plural(places, "place")}.
        {changed_since > 0 && ` Left ${count(changed_since)} alone, where the line had changed since the preview.`}
      </p>
      {operation !== null && (
        <div class="row">
          <ActionButton onClick={() => undo(operation)}>Undo</ActionButton>
          <small>
            You can also undo it later, under <a href={siteUrl(`collections/${book.collection}/activity`)}>Activity</a>.
          </small>
        </div>
      )}
    </>
  );
}

/** Replaces one error through a book, after a preview in which each place can be left out. */
export function MendDialog({ book, start, onClose }: { book: Book; start: Mending; onClose: () => void }): VNode {
  const [mending, setMending] = useState(start);
  const [search, setSearch] = useState({ whole_words: true, offset: 0 });
  const [leftOut, setLeftOut] = useState(new Set<string>());
  const [mended, setMended] = useState<Schemas["Mended"]>();
  const path = { book_id: book.id };
  const found = useQuery({
    ...apiQuery(MENDING, { params: { path, query: { error: mending.error, ...search } } }),
    enabled: mending.error !== "",
    placeholderData: keepPreviousData,
    meta: ONLY_WHEN_ASKED, // what is mended must be what was looked at
  });
  const listed = (mending.error && found.data?.places) || [];
  const chosen = listed.filter((place) => !leftOut.has(keyOf(place)));

  function toggle(place: Place): void {
    const changed = new Set(leftOut);
    if (!changed.delete(keyOf(place))) changed.add(keyOf(place));
    setLeftOut(changed);
  }
  function changeError(error: string): void {
    setMending({ ...mending, error });
    setSearch({ ...search, offset: 0 });
  }
  async function mend(): Promise<void> {
    if (found.isFetching) throw new Error("The places are still being found. Look them over first.");
    if (!chosen.length) throw new Error("No place is chosen.");
    const places = chosen.map(({ page, line, start, text }) => ({ page, line, start, text }));
    setMended(await call(api.POST(MENDING, { params: { path }, body: { ...mending, places } })));
    refresh();
  }

  return (
    <Dialog title="Mend through the book" onClose={onClose}>
      {mended ? (
        <Outcome book={book} mended={mended} />
      ) : (
        <Form submit={`Mend ${plural(chosen.length, "place")}`} onSubmit={mend}>
          <div class="columns">
            <Field label="Find">
              <input
                required
                maxLength={200}
                dir="auto"
                spellcheck={false}
                value={mending.error}
                onInput={(event) => changeError(event.currentTarget.value)}
              />
            </Field>
            <Field label="Change to">
              <input
                maxLength={200}
                dir="auto"
                spellcheck={false}
                autofocus={start.error !== ""}
                value={mending.replacement}
                onInput={(event) => setMending({ ...mending, replacement: event.currentTarget.value })}
              />
            </Field>
          </div>
          <Choice
            checked={search.whole_words}
            onChange={() => setSearch({ whole_words: !search.whole_words, offset: 0 })}
          >
            Whole words only
          </Choice>
          {mending.error && (
            <Loaded from={found}>
              {({ total }) => (
                <>
                  <p class="muted" role="status">
                    {total
                      ? `Found in ${plural(total, "place")}. Untick any that are right as they are.`
                      : "It is nowhere in this book."}
                    {listed.length < total &&
                      ` These are ${count(search.offset + 1)} to ${count(search.offset + listed.length)}. `}
                    {search.offset + listed.length < total && (
                      <button
                        type="button"
                        class="link"
                        onClick={() => setSearch({ ...search, offset: search.offset + listed.length })}
                      >
                        Show the next instead
                      </button>
                    )}
                  </p>
                  <ul class="line-changes places" aria-label="Places" aria-busy={found.isPlaceholderData}>
                    {listed.map((place) => (
                      <PlaceRow
                        key={keyOf(place)}
                        place={place}
                        mending={mending}
                        chosen={!leftOut.has(keyOf(place))}
                        onToggle={() => toggle(place)}
                      />
                    ))}
                  </ul>
                </>
              )}
            </Loaded>
          )}
        </Form>
      )}
    </Dialog>
  );
}
