import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, call } from "../../api/client";
import { apiQuery } from "../../api/queries";
import { ONLY_WHEN_ASKED } from "../../api/queryClient";
import type { Schemas } from "../../api/types";
import { Difference } from "../../correcting/Difference";
import { count, plural } from "../../format";
import { placeOf } from "../../pages/places";
import { siteUrl } from "../../paths";
import type { TabProps } from "../../project/tabs";
import { ActionButton, Choice } from "../../ui/forms";
import { Empty, Loaded } from "../../ui/states";

type Pending = Schemas["PendingPage"];

const APPLY = "/api/projects/{project_id}/transcriptions/apply/";

function PendingPage({ page, chosen, onToggle }: { page: Pending; chosen: boolean; onToggle: () => void }): VNode {
  const correctors = page.replaces_corrections_by.join(", ");
  return (
    <li>
      <Choice checked={chosen} onChange={onToggle}>
        <cite dir="auto">{page.title}</cite>,{" "}
        <a href={siteUrl(`books/${page.book}/pages/${page.index}`)}>{placeOf(page)}</a>{" "}
        {correctors && <span class="tag queued">replaces a correction by {correctors}</span>}
      </Choice>
      {page.changes.map(({ line, before, after }) => (
        <p key={line} class="numbered-line">
          <small>{line + 1}</small>
          <Difference before={before} after={after} />
        </p>
      ))}
    </li>
  );
}

/** Previews what the settled transcriptions would change in their pages' text, and applies the chosen ones. */
export function ApplyTab({ project }: TabProps): VNode {
  const path = { project_id: project.id };
  const [offset, setOffset] = useState(0);
  const [choices, setChoices] = useState<Record<number, boolean>>({});
  const [applied, setApplied] = useState<Schemas["Applied"]>();
  const found = useQuery({ ...apiQuery(APPLY, { params: { path, query: { offset } } }), meta: ONLY_WHEN_ASKED });
  const isChosen = (page: Pending): boolean => choices[page.page] ?? !page.replaces_corrections_by.length;
  const chosen = found.data?.pages.filter(isChosen) ?? [];

  async function apply(): Promise<void> {
    if (!chosen.length) throw new Error("No page is ticked.");
    const pages = chosen.map(({ page, digest }) => ({ page, digest }));
    setApplied(await call(api.POST(APPLY, { params: { path }, body: { pages } })));
    if (offset) setOffset(0);
    else await found.refetch();
  }

  return (
    <>
      {applied && (
        <p class="notice good" role="status">
          <span>
            Changed the text of {plural(applied.pages, "page")}.
            {applied.changed_since > 0 &&
              ` Left ${count(applied.changed_since)} alone that had changed since the preview.`}{" "}
            You can undo this under <a href={siteUrl(`projects/${project.id}/activity`)}>Activity</a>.
          </span>
        </p>
      )}
      <Loaded from={found}>
        {({ pages, total }) =>
          pages.length ? (
            <section class="card">
              <div class="row spread">
                <h2>{plural(total, "page")} to change</h2>
                <ActionButton primary onClick={apply}>
                  Apply to {plural(chosen.length, "page")}
                </ActionButton>
              </div>
              <p class="muted">
                Each ticked page’s settled transcription becomes its text, in the library, in search and in its poems.
                {pages.length < total && ` These are ${count(offset + 1)} to ${count(offset + pages.length)}. `}
                {offset + pages.length < total && (
                  <button class="link" onClick={() => setOffset(offset + pages.length)}>
                    Show the next instead
                  </button>
                )}
              </p>
              <ul class="line-changes">
                {pages.map((page) => (
                  <PendingPage
                    key={page.page}
                    page={page}
                    chosen={isChosen(page)}
                    onToggle={() => setChoices({ ...choices, [page.page]: !isChosen(page) })}
                  />
                ))}
              </ul>
            </section>
          ) : (
            <Empty title="Nothing to apply">
              <p>A page is listed here once its transcription is settled, if that differs from its text.</p>
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}
