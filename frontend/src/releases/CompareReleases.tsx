import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { apiQuery } from "../api/queries";
import { ONLY_WHEN_ASKED } from "../api/queryClient";
import type { Comparison, Release } from "../api/types";
import { capital, count } from "../format";
import { placeOf } from "../pages/places";
import { Figure } from "../ui/Figure";
import { Loaded } from "../ui/states";
import { Table } from "../ui/Table";

function Differences({ of }: { of: Comparison }): VNode {
  const differing = of.added + of.removed + of.changed;
  return (
    <>
      <dl class="figures">
        {(["same", "changed", "added", "removed"] as const).map((change) => (
          <Figure key={change} name={capital(change)} value={count(of[change])} note="gold pages" />
        ))}
      </dl>
      <div class="columns apart sidebar-first">
        <Table
          rows={of.labels}
          columns={[
            {
              heading: "Label",
              cell: ({ name, was_named }) => (name === was_named ? name : `${name}, once ${was_named}`),
            },
            { heading: "Before", cell: ({ before }) => count(before) },
            { heading: "After", cell: ({ after }) => count(after) },
          ]}
        />
        {differing > 0 && (
          <div class="scrolling" tabIndex={0}>
            <Table
              rows={of.pages}
              columns={[
                { heading: "Page", cell: (page) => `${page.book}, ${placeOf(page)}` },
                { heading: "Change", cell: ({ change }) => <span class="tag">{change}</span>, words: true },
                { heading: "Lost", cell: ({ lost }) => <bdi>{lost.join(", ")}</bdi>, words: true },
                { heading: "Gained", cell: ({ gained }) => <bdi>{gained.join(", ")}</bdi>, words: true },
              ]}
            />
            {differing > of.pages.length && <small>And {count(differing - of.pages.length)} more.</small>}
          </div>
        )}
      </div>
    </>
  );
}

function Result({ path }: { path: { project_id: number; release_id: number; other_id: number } }): VNode {
  const found = useQuery({
    ...apiQuery("/api/projects/{project_id}/releases/{release_id}/compare/{other_id}/", { params: { path } }),
    meta: ONLY_WHEN_ASKED,
  });
  return <Loaded from={found}>{(comparison) => <Differences of={comparison} />}</Loaded>;
}

/** `releases` are two or more finished ones, the newest first. It waits to be asked, since it shows gold answers. */
export function CompareReleases({ project, releases }: { project: number; releases: Release[] }): VNode {
  const [chosen, setChosen] = useState<{ release_id?: number; other_id?: number }>({});
  const [asked, setAsked] = useState(false);
  const path = { project_id: project, release_id: releases[1]!.id, other_id: releases[0]!.id, ...chosen };
  const choice = (side: keyof typeof chosen, name: string): VNode => (
    <select
      aria-label={name}
      value={path[side]}
      onChange={(event) => setChosen({ ...chosen, [side]: Number(event.currentTarget.value) })}
    >
      {releases.map(({ id, name }) => (
        <option key={id} value={id}>
          {name}
        </option>
      ))}
    </select>
  );
  return (
    <section class="card" aria-label="Comparison">
      <div class="row">
        <h2>Compare</h2> {choice("release_id", "Before")} with {choice("other_id", "After")}
        {!asked && <button onClick={() => setAsked(true)}>Show the differences</button>}
      </div>
      {asked && <Result path={path} />}
    </section>
  );
}
