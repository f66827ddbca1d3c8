import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { apiQuery } from "../api/queries";
import { count, plural } from "../format";
import { filterOf } from "../poems/filters";
import { PoemFilters } from "../poems/PoemFilters";
import { Download } from "../ui/Download";
import { Choice } from "../ui/forms";
import { KeyHelp, useShortcuts } from "../ui/keys";
import { Pager, PER_SCREEN } from "../ui/Pager";
import { Empty, Loaded } from "../ui/states";
import { Switch } from "../ui/Switch";
import { type UrlParams, useUrlParams } from "../ui/urlParams";
import { nameOf, workAddress, type WorkSummary, yearsOf } from "./describing";

const POLL_MS = { comparing: 3000, idle: 30_000 };
const ORDERS = { books: "Most printed", earliest: "Earliest", latest: "Latest", span: "Longest in print" };
const FEWEST_BOOKS = [1, 2, 3, 5, 10];
const FORMATS = { jsonl: "JSON Lines", csv: "CSV" };

type Order = keyof typeof ORDERS;

/** A dot for each book, on a scale that all the rows share. */
function Timeline({ years, from, to }: { years: number[]; from: number; to: number }): VNode {
  return (
    <svg class="timeline" aria-hidden="true">
      <line x1="0" x2="100%" y1="50%" y2="50%" />
      {years.map((year, place) => (
        <circle key={place} cx={`${(100 * (year - from)) / (to - from)}%`} cy="50%" r="4" />
      ))}
    </svg>
  );
}

function WorkTable({ works, offset, search }: { works: WorkSummary[]; offset: number; search: string }): VNode {
  const years = works.flatMap((work) => work.years);
  const from = Math.min(...years);
  const to = Math.max(...years);
  return (
    <div class="card">
      <table class="works">
        <thead>
          <tr>
            <th class="number">No.</th>
            <th>Work</th>
            <th class="number">Books</th>
            <th class="number">Whole in</th>
            <th class="number">Printed</th>
            {from < to && (
              <td class="scale" aria-hidden="true">
                <small class="row spread">
                  <span>{from}</span>
                  <span>{to}</span>
                </small>
              </td>
            )}
          </tr>
        </thead>
        <tbody>
          {works.map((work, place) => (
            <tr key={work.id}>
              <td class="number muted">{count(offset + place + 1)}</td>
              <th scope="row">
                <span class="work-line">
                  <a href={workAddress(work.id) + search} dir="auto">
                    {nameOf(work)}
                  </a>
                  <small dir="auto">
                    {[work.author, work.title && work.first_line, work.checked && "✓ checked"]
                      .filter(Boolean)
                      .join(" · ")}
                  </small>
                </span>
              </th>
              <td class="number">{count(work.books)}</td>
              <td class="number">{count(work.whole_books)}</td>
              <td class="number">{yearsOf(work) || "–"}</td>
              {from < to && (
                <td class="scale">
                  <Timeline years={work.years} from={from} to={to} />
                </td>
              )}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function WorkList({ collection }: { collection: number }): VNode {
  const [urlParams, setUrlParams] = useUrlParams();
  const [help, setHelp] = useState(false);
  const screen = useRef<HTMLDivElement>(null);
  const orders = Object.keys(ORDERS) as Order[];
  const order = orders.find((each) => each === urlParams.order) ?? "books";
  const everywhere = Boolean(urlParams.everywhere);
  const min_books = Number(urlParams.min_books) || 1;
  const offset = Number(urlParams.from) || 0;
  const filter = { ...filterOf(urlParams), collection, order, everywhere, min_books };
  const found = useQuery(
    apiQuery("/api/works/", {
      params: { query: { ...filter, offset, limit: PER_SCREEN } },
      pollMs: ({ uncompared }) => (uncompared ? POLL_MS.comparing : POLL_MS.idle),
    }),
  );
  const filterBy = (changes: UrlParams): void => setUrlParams({ from: "", ...changes });
  const toggleEverywhere = (): void => filterBy({ everywhere: everywhere ? "" : "1" });
  const focus = (selector: string): void => screen.current?.querySelector<HTMLElement>(selector)?.focus();
  const keys = [
    { key: "/", does: "Find words", run: () => focus("input[type=search]") },
    { key: "l", does: "Go to the list", run: () => focus(".works a") },
    { key: "o", does: "Next order", run: () => filterBy({ order: orders[orders.indexOf(order) + 1] ?? "" }) },
    { key: "r", does: "Only works in several books", run: () => filterBy({ min_books: min_books > 1 ? "" : "2" }) },
    { key: "a", does: "Count all collections", run: toggleEverywhere },
    { key: "e", does: "Go to the exports", run: () => focus("a[download]") },
  ];
  useShortcuts([...keys, { key: "?", does: "Help", run: () => setHelp(true) }]);
  const exportQuery = new URLSearchParams(Object.entries(filter).map(([name, value]) => [name, String(value)]));
  const wayBack = `?${new URLSearchParams({ list: String(collection), filters: String(new URLSearchParams(urlParams)) })}`;
  return (
    <div class="stack wide" ref={screen}>
      <PoemFilters collection={collection} urlParams={urlParams} onChange={filterBy} />
      <div class="row">
        <Switch<Order>
          name="Order"
          options={orders.map((each) => [each, ORDERS[each]])}
          value={order}
          onChange={(chosen) => filterBy({ order: chosen })}
        />
        <select
          aria-label="Number of books"
          value={min_books}
          onChange={(event) => filterBy({ min_books: event.currentTarget.value })}
        >
          {FEWEST_BOOKS.map((fewest) => (
            <option key={fewest} value={fewest}>
              {fewest > 1 ? `In ${fewest} books or more` : "In any number of books"}
            </option>
          ))}
        </select>
        <Choice checked={everywhere} onChange={toggleEverywhere}>
          Count printings in other collections too
        </Choice>
      </div>
      <Loaded from={found}>
        {({ works, total, uncompared }) => (
          <>
            {uncompared > 0 && (
              <p class="notice warning" role="status">
                The poems of {plural(uncompared, "book")} have yet to be compared with the others, so counts may change.
              </p>
            )}
            {total > 0 ? (
              <div class="heading">
                <small role="status">
                  {plural(total, "work")}. A book counts once, however many pieces of a work it has.
                </small>
                {Object.entries(FORMATS).map(([ending, name]) => (
                  <Download key={ending} class="button" path={`api/works/export/works.${ending}?${exportQuery}`}>
                    Export these <small>{name}</small>
                  </Download>
                ))}
              </div>
            ) : (
              <Empty title={Object.keys(urlParams).length ? "No work matches" : "No poems have been found"} />
            )}
            {works.length > 0 && <WorkTable works={works} offset={offset} search={wayBack} />}
            <Pager offset={offset} total={total} onChange={(to) => filterBy({ from: String(to) })} />
          </>
        )}
      </Loaded>
      {help && <KeyHelp shortcuts={keys} hint="Tab moves through the list." onClose={() => setHelp(false)} />}
    </div>
  );
}
