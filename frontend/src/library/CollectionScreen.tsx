import type { VNode } from "preact";
import { useLocation } from "preact-iso";
import { useState } from "preact/hooks";
import { useSignedIn } from "../account/session";
import { CollectionActivity } from "../activity/tabs";
import { api, call } from "../api/client";
import { fetchCollections } from "../api/fetching";
import { useResource } from "../api/hooks";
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
import { Imports } from "./Imports";
import { sizeOf } from "./Library";

function Shelf({ collection, version }: { collection: Collection; version: number }): VNode {
  const [query, setQuery] = useState({ q: "", offset: 0, limit: PER_SCREEN });
  const params = { path: { collection_id: collection.id }, query };
  const shelf = useResource(
    () => call(api.GET("/api/collections/{collection_id}/books/", { params })),
    [query, collection.books, version],
  );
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

export function CollectionScreen({ id, tab }: { id: number; tab: string }): VNode {
  const { user } = useSignedIn();
  const [adding, setAdding] = useState<boolean>();
  const [started, setStarted] = useState(0);
  const [accepted, setAccepted] = useState(0);
  const [previewing, setPreviewing] = useState(false);
  const { route } = useLocation();
  async function remove(): Promise<void> {
    await call(api.DELETE("/api/collections/{collection_id}/", { params: { path: { collection_id: id } } }));
    route(at("library"));
  }
  const found = useResource(async () => {
    const collection = (await fetchCollections()).find((each) => each.id === id);
    if (!collection) throw new Error("There is no such collection, or you have no access to it.");
    return { collection, version: Date.now() };
  });
  const mayBrowsePoems = usePoemCount(id) !== undefined;
  return (
    <Shell title={found.data?.collection.name ?? "Library"}>
      <Loaded from={found}>
        {({ collection, version }) => (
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
            {user.site_admin && (!tab || started > 0) && (
              <Imports
                load={() =>
                  call(
                    api.GET("/api/collections/{collection_id}/imports/", { params: { path: { collection_id: id } } }),
                  )
                }
                started={started}
                onPreviewing={setPreviewing}
                onAccepted={() => {
                  setAccepted(accepted + 1);
                  setAdding(false);
                }}
                onEnded={found.reload}
              />
            )}
            {user.site_admin && (adding ?? (!collection.books && tab !== "activity")) && (
              <AddBooks key={accepted} collection={id} hidden={previewing} onStarted={() => setStarted(started + 1)} />
            )}
            {(collection.books > 0 || tab === "activity") && mayBrowsePoems && (
              <nav class="tabs" aria-label="Collection">
                <NavLink to={`collections/${id}`}>Books</NavLink>
                <NavLink to={`collections/${id}/poems`}>Poems found</NavLink>
                <NavLink to={`collections/${id}/search`}>Search</NavLink>
                {user.site_admin && <NavLink to={`collections/${id}/activity`}>Activity</NavLink>}
              </nav>
            )}
            {tab === "activity" && <CollectionActivity collection={id} reload={found.reload} />}
            {collection.books > 0 &&
              tab !== "activity" &&
              (tab === "poems" ? (
                <PoemList collection={id} />
              ) : tab === "search" ? (
                <SearchTab collection={id} />
              ) : (
                <Shelf collection={collection} version={version} />
              ))}
            {!collection.books && !user.site_admin && <Empty title="No books yet" />}
          </>
        )}
      </Loaded>
    </Shell>
  );
}
