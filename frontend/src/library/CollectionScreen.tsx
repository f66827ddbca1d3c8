import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useLocation } from "preact-iso";
import { useState } from "preact/hooks";
import { useSignedIn } from "../account/session";
import { CollectionActivity } from "../activity/tabs";
import { api, call } from "../api/client";
import { apiQuery } from "../api/queries";
import type { Collection } from "../api/types";
import { PoetryReleases, useHasReleases } from "../editions/PoetryReleases";
import { sizeOf } from "../format";
import { siteUrl } from "../paths";
import { PoemList, usePoemCount } from "../poems/PoemList";
import { SearchTab } from "../search/SearchTab";
import { ActionButton } from "../ui/forms";
import { NavLink, Shell } from "../ui/Shell";
import { Empty, Loaded } from "../ui/states";
import { WorkList } from "../works/WorkList";
import { AddBooks } from "./AddBooks";
import { BookList } from "./BookList";
import { Imports, pollMs } from "./Imports";

interface Props {
  collection: Collection;
  tab: string;
}

async function fetchCollection(id: number): Promise<Collection> {
  const collections = await call(api.GET("/api/collections/"));
  const collection = collections.find((each) => each.id === id);
  if (!collection) throw new Error("There is no such collection, or you have no access to it.");
  return collection;
}

function TabContent({ collection, tab }: Props): VNode | null {
  if (tab === "activity") return <CollectionActivity collection={collection.id} />;
  if (tab === "releases") return <PoetryReleases collection={collection.id} />;
  if (!collection.books) return null;
  if (tab === "poems") return <PoemList collection={collection.id} />;
  if (tab === "works") return <WorkList collection={collection.id} />;
  if (tab === "search") return <SearchTab collection={collection.id} />;
  return <BookList collection={collection} />;
}

function CollectionTabs({ collection, tab, mayBrowsePoems }: Props & { mayBrowsePoems: boolean }): VNode {
  const { id } = collection;
  const isAdmin = useSignedIn().user.site_admin;
  const { route } = useLocation();
  const [formOpen, setFormOpen] = useState<boolean>(); // until it is set, the form is open if there are no books
  const [formKey, setFormKey] = useState(0); // changed to empty the form
  const [hasStartedImport, setHasStartedImport] = useState(false);
  const [previewing, setPreviewing] = useState(false);
  const params = { path: { collection_id: id } };
  const hasBooks = collection.books > 0;
  const showsForm = formOpen ?? (!hasBooks && !["activity", "releases"].includes(tab));
  const keepsReleases = useHasReleases(id, mayBrowsePoems && !hasBooks);

  async function remove(): Promise<void> {
    await call(api.DELETE("/api/collections/{collection_id}/", { params }));
    route(siteUrl("library"));
  }
  function closeForm(): void {
    setFormKey(formKey + 1);
    setFormOpen(false);
  }
  return (
    <>
      <header class="heading">
        <div>
          <h1>{collection.name}</h1>
          <p class="muted">{sizeOf(collection)}</p>
        </div>
        {isAdmin && (hasBooks || formOpen !== undefined) && (
          <button aria-expanded={Boolean(formOpen)} onClick={() => setFormOpen(!formOpen)}>
            Add books
          </button>
        )}
        {isAdmin && hasBooks && (
          <a class="button primary" href={siteUrl(`projects/new?collection=${id}`)}>
            Start a project
          </a>
        )}
        {isAdmin && !hasBooks && <ActionButton onClick={remove}>Delete collection</ActionButton>}
      </header>
      {isAdmin && (!tab || hasStartedImport) && (
        <Imports
          query={apiQuery("/api/collections/{collection_id}/imports/", { params, pollMs })}
          onPreviewing={setPreviewing}
          onAccepted={closeForm}
        />
      )}
      {isAdmin && showsForm && (
        <AddBooks key={formKey} collection={id} hidden={previewing} onStarted={() => setHasStartedImport(true)} />
      )}
      {(hasBooks || keepsReleases || tab === "activity") && mayBrowsePoems && (
        <nav class="tabs" aria-label="Collection">
          <NavLink to={`collections/${id}`}>Books</NavLink>
          <NavLink to={`collections/${id}/poems`}>Poems found</NavLink>
          <NavLink to={`collections/${id}/works`}>Works</NavLink>
          <NavLink to={`collections/${id}/search`}>Search</NavLink>
          <NavLink to={`collections/${id}/releases`}>Releases</NavLink>
          <NavLink to={`collections/${id}/activity`}>Activity</NavLink>
        </nav>
      )}
      <TabContent collection={collection} tab={tab} />
      {!hasBooks && !isAdmin && <Empty title="No books yet" />}
    </>
  );
}

export function CollectionScreen({ id, tab }: { id: number; tab: string }): VNode {
  const found = useQuery({ queryKey: ["collection", id], queryFn: () => fetchCollection(id) });
  const mayBrowsePoems = usePoemCount(id) !== undefined;
  return (
    <Shell title={found.data?.name ?? "Library"}>
      <Loaded from={found}>
        {(collection) => <CollectionTabs collection={collection} tab={tab} mayBrowsePoems={mayBrowsePoems} />}
      </Loaded>
    </Shell>
  );
}
