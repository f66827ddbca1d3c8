import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { api, call } from "../api/client";
import type { Schemas } from "../api/types";
import { siteUrl } from "../paths";
import type { PoemFilter } from "../poems/filters";
import { ReleaseFields } from "../releases/ReleaseFields";
import { Choice, Form, type FormValues } from "../ui/forms";
import { CorpusPreview } from "./CorpusSummary";
import { filterQuery } from "./filterQuery";

interface Props {
  collection: number;
  filter: PoemFilter;
  listed: Schemas["PoetryReleases"];
  onDone: () => Promise<void>;
  onCancel: () => void;
}

export function NewPoetryRelease({ collection, filter, listed, onDone, onCancel }: Props): VNode {
  const card = useRef<HTMLElement>(null);
  useEffect(() => card.current?.querySelector("input")?.select(), []);
  async function release({ text, checked }: FormValues): Promise<void> {
    const body = {
      name: text("name"),
      description: text("description"),
      licence: text("licence"),
      pseudonyms: !checked("names"),
      filters: filter,
    };
    const params = { path: { collection_id: collection } };
    await call(api.POST("/api/collections/{collection_id}/releases/", { params, body }));
    await onDone();
  }
  return (
    <section ref={card} class="card narrow">
      <h2>
        New release <small>A release never changes. Those who corrected poems appear under pseudonyms.</small>
      </h2>
      <CorpusPreview collection={collection} filter={filter} />
      <small>
        To choose other poems,{" "}
        <a href={siteUrl(`collections/${collection}/poems${filterQuery(filter)}`)}>filter the list</a> and export it as
        a release.
      </small>
      <Form submit="Freeze the release" onSubmit={release} onCancel={onCancel}>
        <ReleaseFields
          earlier={listed.releases.filter(({ sha256 }) => sha256).length}
          addedToCard="The counts, and how far the poems were checked,"
        />
        {listed.is_admin && (
          <Choice name="names">
            Name those who corrected poems.{" "}
            <small>Whoever has this release can then tell who is who in the other releases.</small>
          </Choice>
        )}
      </Form>
    </section>
  );
}
