import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useLocation } from "preact-iso";
import { useState } from "preact/hooks";
import { useSignedIn } from "../account/session";
import { CollectionActivity } from "../activity/tabs";
import { api, call } from "../api/client";
import { apiQuery } from "../api/queries";
import type { Collection } from "../api/types";
import { bylineOf, plural, titleOf } from "../format";
import { at } from "../paths";
import { PoemList, usePoemCount } from "../poems/PoemList";
import { SearchTab } from "../search/SearchTab";
import { ActionButton } from "../ui/forms";
import { Pager, PER_SCREEN } from "../ui/Pager";
import { SearchBox } from "../ui/SearchBox";
import { NavLink, Shell } from "../ui/Shell";
import { Empty, Loaded } from "../ui/states";
import { Thumb } from "../ui/Thumb";
import { AddBooks } from "./AddBooks";
import { Imports, pollMs } from "./Imports";
import { sizeOf } from "./Library";

function Shelf({ collection }: { collection: Collection }): VNode {
  const [query, setQuery] = useState({ q: "", offset: 0, limit: PER_SCREEN });
  const params = { path: { collection_id: collection.id }, query };
  const shelf = useQuery(apiQuery("/api/collections/{collection_id}/books/", { params }));
  return (
    <>
      <SearchBox name="Find a title or author" words={query.q} onChange={(q) => setQuery({ ...query, q, offset: 0 })} />
      <Loaded from={shelf}>
        {({ books, total }) => (
          <>
            {!total && <Empty title="No book matches" />}
            <ul class="grid">
              {books.map(({ book, image }) => (
                <li key={book.id}>
                  <a href={at(`books/${book.id}`)}>
                    <Thumb image={image} />
                    <cite dir="auto">{titleOf(book)}</cite>
                    <small>{bylineOf(book)}</small>
                    <small>{plural(book.page_count, "page") + (book.has_scans ? "" : ", no scans")}</small>
                  </a>
                </li>
              ))}
            </ul>
            <Pager offset={query.offset} total={total} onChange={(offset) => setQuery({ ...query, offset })} />
          </>
        )}
      </Loaded>
    </>
  );
}

async function fetchCollection(id: number): Promise<Collection> {
  const collections = await call(api.GET("/api/collections/"));
  const collection = collections.find((each) => each.id === id);
  if (!collection) throw new Error("There is no such collection, or you have no access to it.");
  return collection;
}

export function CollectionScreen({ id, tab }: { id: number; tab: string }): VNode {
  const { user } = useSignedIn();
  const [adding, setAdding] = useState<boolean>();
  const [started, setStarted] = useState(false);
  const [accepted, setAccepted] = useState(0);
  const [previewing, setPreviewing] = useState(false);
  const { route } = useLocation();
  async function remove(): Promise<void> {
    await call(api.DELETE("/api/collections/{collection_id}/", { params: { path: { collection_id: id } } }));
    route(at("library"));
  }
  const found = useQuery({ queryKey: ["collection", id], queryFn: () => fetchCollection(id) });
  const mayBrowsePoems = usePoemCount(id) !== undefined;
  return (
    <Shell title={found.data?.name ?? "Library"}>
      <Loaded from={found}>
        {(collection) => (
          <>
            <header class="heading">
              <div>
                <h1>{collection.name}</h1>
                <p class="muted">{sizeOf(collection)}</p>
              </div>
              {user.site_admin && (adding !== undefined || collection.books > 0) && (
                <>
                  <button aria-expanded={Boolean(adding)} onClick={() => setAdding(!adding)}>
                    Add books
                  </button>
                  {collection.books > 0 && (
                    <a class="button primary" href={at(`projects/new?collection=${id}`)}>
                      Start a project
                    </a>
                  )}
                </>
              )}
              {user.site_admin && !collection.books && <ActionButton onClick={remove}>Delete collection</ActionButton>}
            </header>
            {user.site_admin && (!tab || started) && (
              <Imports
                query={apiQuery("/api/collections/{collection_id}/imports/", {
                  params: { path: { collection_id: id } },
                  pollMs,
                })}
                onPreviewing={setPreviewing}
                onAccepted={() => {
                  setAccepted(accepted + 1);
                  setAdding(false);
                }}
              />
            )}
            {user.site_admin && (adding ?? (!collection.books && tab !== "activity")) && (
              <AddBooks key={accepted} collection={id} hidden={previewing} onStarted={() => setStarted(true)} />
            )}
            {(collection.books > 0 || tab === "activity") && mayBrowsePoems && (
              <nav class="tabs" aria-label="Collection">
                <NavLink to={`collections/${id}`}>Books</NavLink>
                <NavLink to={`collections/${id}/poems`}>Poems found</NavLink>
                <NavLink to={`collections/${id}/search`}>Search</NavLink>
                {user.site_admin && <NavLink to={`collections/${id}/activity`}>Activity</NavLink>}
              </nav>
            )}
            {tab === "activity" && <CollectionActivity collection={id} />}
            {collection.books > 0 &&
              tab !== "activity" &&
              (tab === "poems" ? (
                <PoemList collection={id} />
              ) : tab === "search" ? (
                <SearchTab collection={id} />
              ) : (
                <Shelf collection={collection} />
              ))}
            {!collection.books && !user.site_admin && <Empty title="No books yet" />}
          </>
        )}
      </Loaded>
    </Shell>
  );
}
