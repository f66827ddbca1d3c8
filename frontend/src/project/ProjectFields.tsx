import type { ComponentChildren, VNode } from "preact";
import type { Collection, Project } from "../api/types";
import { sizeOf } from "../library/Library";
import { Field, type Values } from "../ui/forms";

export type Details = Pick<Project, "name" | "instructions" | "target" | "overlap_share" | "collections">;

export function detailsFrom({ text, number, numbers }: Values): Omit<Details, "target"> & { target?: string } {
  const collections = numbers("collections");
  const [name, instructions, target] = [text("name"), text("instructions"), text("target") || undefined];
  return { name, instructions, target, collections, overlap_share: number("overlap") / 100 };
}

/** With `fixed`, the collections are shown but cannot be changed. */
export function ProjectFields(props: {
  details: Details;
  collections: Collection[];
  fixed?: boolean;
  hasTarget: boolean;
  oneCollection?: boolean;
  children?: ComponentChildren;
}): VNode {
  const { details, collections, fixed, hasTarget, oneCollection, children } = props;
  return (
    <>
      <Field label="Name">
        <input name="name" required maxLength={120} defaultValue={details.name} autocomplete="off" />
      </Field>
      {children}
      <fieldset hidden={!collections.length}>
        <legend>Pages come from</legend>
        {collections.map((collection) => {
          const chosen = details.collections.includes(collection.id);
          return (
            <label key={collection.id} class="choice">
              <input
                type={oneCollection ? "radio" : "checkbox"}
                name="collections"
                value={collection.id}
                defaultChecked={chosen}
                disabled={fixed}
              />
              {collection.name} <small>{sizeOf(collection)}</small>
            </label>
          );
        })}
        {fixed && <small>Only a site admin can add a collection, or take one back.</small>}
      </fieldset>
      <div class="columns">
        {hasTarget && (
          <Field label="Looking for" hint="The name for what the positive labels share.">
            <input name="target" required maxLength={40} defaultValue={details.target} />
          </Field>
        )}
        <Field label="Pages for two annotators, %" hint="Neither sees the other’s answer.">
          <input
            key={details.overlap_share}
            name="overlap"
            type="number"
            required
            min={0}
            max={100}
            step="any"
            defaultValue={+(details.overlap_share * 100).toFixed(2)}
          />
        </Field>
      </div>
      <Field label="Instructions for annotators">
        <textarea name="instructions" rows={3} maxLength={5000} defaultValue={details.instructions} />
      </Field>
    </>
  );
}
