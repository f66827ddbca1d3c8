import type { VNode } from "preact";
import { siteUrl } from "../../paths";
import { CollectionChoice } from "../../project/CollectionChoice";
import type { SourceProps } from "../taskKind";

/** The source fields of a template whose items come from the library's books. */
export function FromCollections({ collections, single }: SourceProps & { single?: boolean }): VNode {
  if (collections.length) return <CollectionChoice collections={collections} single={single} />;
  return (
    <p class="notice warning">
      <span>
        There are no books yet. <a href={siteUrl("library")}>Add some in the library.</a>
      </span>
    </p>
  );
}
