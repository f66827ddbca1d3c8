import type { VNode } from "preact";
import { useLocation } from "preact-iso";
import type { Collection } from "../api/types";
import { sizeOf } from "../format";

interface Props {
  collections: Collection[];
  /** By default, the only collection or the one that the address names. */
  chosen?: number[];
  /** Only one can be chosen. */
  single?: boolean;
  /** They are shown, but cannot be changed. */
  fixed?: boolean;
}

/** A form's field named `collections`. */
export function CollectionChoice({ collections, chosen, single, fixed }: Props): VNode {
  const { query } = useLocation();
  function isChosen({ id }: Collection): boolean {
    if (chosen) return chosen.includes(id);
    return collections.length === 1 || id === Number(query.collection);
  }
  return (
    <fieldset hidden={!collections.length}>
      <legend>Pages come from</legend>
      {collections.map((collection) => (
        <label key={collection.id} class="choice">
          <input
            type={single ? "radio" : "checkbox"}
            name="collections"
            value={collection.id}
            defaultChecked={isChosen(collection)}
            disabled={fixed}
          />
          {collection.name} <small>{sizeOf(collection)}</small>
        </label>
      ))}
      {fixed && <small>Only a site admin can add a collection, or take one back.</small>}
    </fieldset>
  );
}
