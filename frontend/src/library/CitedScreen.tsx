import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useLocation } from "preact-iso";
import { useEffect } from "preact/hooks";
import { apiQuery } from "../api/queries";
import { siteUrl } from "../paths";
import { poemAddress } from "../poems/PoemCards";
import { Shell } from "../ui/Shell";
import { Empty, Loaded, Loading } from "../ui/states";

function decoded(identifier: string): string {
  try {
    return decodeURIComponent(identifier);
  } catch {
    return identifier; // the address was cut or mistyped, and the server will say that there is no such book
  }
}

/** Opens the page or poem that a lasting address names. */
export function CitedScreen({ collection, book, place }: { collection: number; book: string; place: string }): VNode {
  const { route } = useLocation();
  const params = { path: { collection_id: collection }, query: { book: decoded(book), place } };
  // Poems are renumbered, so an earlier reply is never used.
  const found = useQuery({ ...apiQuery("/api/collections/{collection_id}/cited/", { params }), gcTime: 0 });
  const cited = found.data;
  const page = cited && siteUrl(`books/${cited.book}/pages/${cited.index}`);
  const poem = cited?.poem ? poemAddress(cited.book, cited.poem) : undefined;
  const target = place.includes("-") ? poem : page;
  useEffect(() => {
    if (target) route(target, true);
  }, [target, route]);
  return (
    <Shell title="Citation">
      <Loaded from={found}>
        {() =>
          target ? (
            <Loading />
          ) : (
            <Empty title="This poem cannot be shown">
              <p>Its lines are no longer marked as a poem, or this collection’s poems are hidden from you.</p>
              <a href={page}>Open the page on which it began</a>
            </Empty>
          )
        }
      </Loaded>
    </Shell>
  );
}
