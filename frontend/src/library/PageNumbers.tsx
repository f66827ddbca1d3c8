import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, call } from "../api/client";
import { apiQuery } from "../api/queries";
import { refresh } from "../api/queryClient";
import type { Book, Schemas } from "../api/types";
import { capital, when } from "../format";
import { leafRange, NUMBER_SOURCES, type PagePlace, printedRange } from "../pages/places";
import { Dialog } from "../ui/Dialog";
import { ActionButton, Field, Form, type FormValues } from "../ui/forms";
import { Loaded } from "../ui/states";
import { Table } from "../ui/Table";

type Run = Schemas["NumberRun"];

const PAGE_NUMBERS = "/api/books/{book_id}/page-numbers/";

function RunForm({ book, start }: { book: Book; start: Run }): VNode {
  async function save({ number, text }: FormValues): Promise<void> {
    const body = { first_leaf: number("first"), last_leaf: number("last"), first_number: text("number") };
    await call(api.POST(PAGE_NUMBERS, { params: { path: { book_id: book.id } }, body }));
    refresh();
  }
  return (
    <Form submit="Save the numbers" onSubmit={save} done="Saved.">
      <div class="number-fields">
        <Field label="From leaf">
          <input name="first" type="number" min={0} required defaultValue={start.first_leaf} />
        </Field>
        <Field label="To leaf">
          <input name="last" type="number" min={0} required defaultValue={start.last_leaf} />
        </Field>
        <Field label="First page number">
          <input name="number" maxLength={20} autocomplete="off" autofocus defaultValue={start.first_number} />
        </Field>
      </div>
      <small>
        Such as 43, xii or 3r. The later leaves are counted on from it. Leave it empty for plates and covers.
      </small>
    </Form>
  );
}

function Corrections({ book, corrections }: { book: Book; corrections: Schemas["OperationInfo"][] }): VNode {
  async function undo(import_id: number): Promise<void> {
    const params = { path: { collection_id: book.collection, import_id } };
    await call(api.POST("/api/collections/{collection_id}/operations/{import_id}/undo/", { params }));
    refresh();
  }
  return (
    <ul class="number-corrections" aria-label="Corrections">
      {corrections.map(({ id, summary, done_by, done_at }) => (
        <li key={id}>
          <span>
            {summary} <small>{`${done_by}, ${when(done_at)}`}</small>
          </span>
          <ActionButton onClick={() => undo(id)}>Undo</ActionButton>
        </li>
      ))}
    </ul>
  );
}

/** The rest of the run that the leaf is in or, with no leaf, the first run. */
function runFrom(runs: Run[], page?: PagePlace): Run {
  const run = runs.find((each) => page && each.first_leaf <= page.leaf && page.leaf <= each.last_leaf) ?? runs[0]!;
  return page ? { ...run, first_leaf: page.leaf, first_number: page.printed_number } : run;
}

interface Props {
  book: Book;
  /** The page that is open, from which a correction starts. */
  page?: PagePlace;
  onClose: () => void;
}

/** A book's printed page numbers, where they came from, and their corrections. */
export function PageNumbersDialog({ book, page, onClose }: Props): VNode {
  const found = useQuery(apiQuery(PAGE_NUMBERS, { params: { path: { book_id: book.id } } }));
  const [chosen, setChosen] = useState<Run>();
  return (
    <Dialog title="Printed page numbers" aside={page !== undefined} onClose={onClose}>
      <Loaded from={found}>
        {({ runs, can_correct, corrections }) => (
          <div class="stack">
            {can_correct && <RunForm key={JSON.stringify(chosen)} book={book} start={chosen ?? runFrom(runs, page)} />}
            {corrections.length > 0 && <Corrections book={book} corrections={corrections} />}
            <Table
              rows={runs}
              columns={[
                {
                  heading: "Leaves",
                  cell: (run) => {
                    const leaves = capital(leafRange(run.first_leaf, run.last_leaf));
                    return can_correct ? (
                      <button type="button" class="link" title="Correct these" onClick={() => setChosen(run)}>
                        {leaves}
                      </button>
                    ) : (
                      leaves
                    );
                  },
                },
                {
                  heading: "Printed as",
                  words: true,
                  cell: (run) => printedRange(run.first_number, run.last_number) || (run.source ? "Unnumbered" : "–"),
                },
                { heading: "Source", words: true, cell: (run) => NUMBER_SOURCES[run.source] ?? "None found" },
              ]}
            />
          </div>
        )}
      </Loaded>
    </Dialog>
  );
}
