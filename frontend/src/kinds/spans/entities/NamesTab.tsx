import { keepPreviousData, useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, call, inProject } from "../../../api/client";
import { apiQuery, collectionsQuery } from "../../../api/queries";
import { ONLY_WHEN_ASKED, refresh } from "../../../api/queryClient";
import type { NameIndex, Project } from "../../../api/types";
import { count, plural, titleOf } from "../../../format";
import { siteUrl } from "../../../paths";
import { Download } from "../../../ui/Download";
import { ActionButton, Choice } from "../../../ui/forms";
import { HiddenAnswers } from "../../../ui/HiddenAnswers";
import { isUnderWay } from "../../../ui/JobLine";
import { Pager, PER_SCREEN } from "../../../ui/Pager";
import { Quoted } from "../../../ui/Quoted";
import { SearchBox } from "../../../ui/SearchBox";
import { Empty, Loaded } from "../../../ui/states";
import { Table } from "../../../ui/Table";
import { useUrlParams } from "../../../ui/urlParams";
import { ProjectJobs } from "../../shared/ProjectJobs";

const ROUTE = "/api/projects/{project_id}/entities/names/";
const TAGGING_POLL_MS = 5000;
const EXPORTS = {
  "names.csv": "Names, CSV",
  "mentions.csv": "Mentions, CSV",
  "mentions.jsonl": "Mentions, JSON Lines",
};

function aboutTagging({ books, tagged_by, model }: NameIndex): string {
  if (books)
    return `Model ${tagged_by.join(" and model ")} tagged ${plural(books, "book")}. Nobody has checked these names.`;
  if (model) return "The project’s model can read a whole collection, and list every name in it.";
  return "Once the project has a model, it can read a whole collection and list every name in it.";
}

function Tagging({ project, index }: { project: Project; index: NameIndex }): VNode {
  const collections = useQuery(collectionsQuery).data ?? [];
  const [chosen, setChosen] = useState(project.collections[0]);
  const collection = collections.find(({ id }) => id === chosen)?.id ?? collections[0]?.id;
  const tag = (): Promise<void> =>
    call(api.POST(ROUTE, { ...inProject(project.id), body: { collection: collection! } })).then(refresh);
  return (
    <section class="card" aria-label="Tagging">
      <div class="heading">
        <p class="muted">{aboutTagging(index)}</p>
        {project.my_role === "admin" && index.model && collection && (
          <div class="row">
            <select
              aria-label="Collection"
              value={collection}
              onChange={(event) => setChosen(Number(event.currentTarget.value))}
            >
              {collections.map(({ id, name }) => (
                <option key={id} value={id}>
                  {name}
                </option>
              ))}
            </select>
            <ActionButton primary={!index.books} onClick={tag}>
              Tag it with model {index.model}
            </ActionButton>
          </div>
        )}
      </div>
      <ProjectJobs project={project} jobs={index.jobs} />
    </section>
  );
}

function Mentions({ project, words, label }: { project: number; words: string; label: string }): VNode {
  const [offset, setOffset] = useState(0);
  const [blind, setBlind] = useState(true);
  const params = { path: { project_id: project }, query: { words, label, offset, limit: PER_SCREEN, blind } };
  const found = useQuery({
    ...apiQuery("/api/projects/{project_id}/entities/mentions/", { params }),
    meta: ONLY_WHEN_ASKED,
  });
  return (
    <section class="card mentions" aria-label="Mentions">
      <h2>
        <span dir="auto">{words}</span> <span class="tag">{label}</span>
      </h2>
      <Loaded from={found}>
        {({ mentions, total, hidden }) => (
          <>
            <HiddenAnswers count={hidden} noun="mention" onShow={() => setBlind(false)} />
            {!total && !hidden && <p class="muted">The latest tagging has no such name.</p>}
            <ul class="entries">
              {mentions.map(({ book, index, leaf, start, end, text }) => (
                <li key={`${book.id}/${index}/${start}`}>
                  <a
                    class="entry"
                    href={siteUrl(`projects/${project}/mentions/${book.id}/${index}?start=${start}&end=${end}`)}
                  >
                    <span class="stack">
                      <Quoted text={text} />
                      <small>
                        <cite dir="auto">{titleOf(book)}</cite>, leaf&nbsp;{leaf}
                      </small>
                    </span>
                  </a>
                </li>
              ))}
            </ul>
            <Pager offset={offset} total={total} onChange={setOffset} />
          </>
        )}
      </Loaded>
    </section>
  );
}

export function NamesTab({ project }: { project: Project }): VNode {
  const [urlParams, setUrlParams] = useUrlParams();
  const filter = { q: urlParams.q ?? "", label: urlParams.label ?? "", phrases: Boolean(urlParams.phrases) };
  const offset = Number(urlParams.from) || 0;
  const params = { path: { project_id: project.id }, query: { ...filter, offset, limit: PER_SCREEN } };
  const found = useQuery({
    ...apiQuery(ROUTE, { params, pollMs: ({ jobs }) => (jobs.some(isUnderWay) ? TAGGING_POLL_MS : 0) }),
    placeholderData: keepPreviousData,
  });
  const narrow = (changes: Record<string, string>): void => setUrlParams({ from: "", words: "", as: "", ...changes });
  const exported = new URLSearchParams({ ...filter, phrases: String(filter.phrases) });
  return (
    <Loaded from={found}>
      {(index) => {
        const open = urlParams.words ? { words: urlParams.words, label: urlParams.as ?? "" } : index.names[0];
        return (
          <>
            <Tagging project={project} index={index} />
            {index.books > 0 && (
              <div class="heading">
                <div class="row">
                  <SearchBox name="Find a name" words={filter.q} onChange={(q) => narrow({ q })} />
                  <select
                    aria-label="Label"
                    value={filter.label}
                    onChange={(event) => narrow({ label: event.currentTarget.value })}
                  >
                    <option value="">Every label</option>
                    {index.labels.map((label) => (
                      <option key={label}>{label}</option>
                    ))}
                  </select>
                  <Choice checked={filter.phrases} onChange={() => narrow({ phrases: filter.phrases ? "" : "yes" })}>
                    Phrases too, such as “the old man”
                  </Choice>
                </div>
                <small class="row">
                  Export:
                  {Object.entries(EXPORTS).map(([file, name]) => (
                    <Download key={file} path={`api/projects/${project.id}/entities/export/${file}?${exported}`}>
                      {name}
                    </Download>
                  ))}
                </small>
              </div>
            )}
            {open && index.total ? (
              <div class="columns names">
                <section class="card" aria-label="Names">
                  <Table
                    rows={index.names}
                    columns={[
                      {
                        heading: plural(index.total, "name"),
                        cell: ({ words, label }) => (
                          <button
                            class="link"
                            dir="auto"
                            aria-current={words === open.words && label === open.label}
                            onClick={() => setUrlParams({ words, as: label })}
                          >
                            {words}
                          </button>
                        ),
                      },
                      { heading: "Label", words: true, cell: ({ label }) => <small>{label}</small> },
                      { heading: "Mentions", cell: ({ mentions }) => count(mentions) },
                      { heading: "Books", cell: ({ books }) => count(books) },
                    ]}
                  />
                  <Pager offset={offset} total={index.total} onChange={(to) => narrow({ from: String(to) })} />
                </section>
                <Mentions
                  key={`${open.words}/${open.label}/${index.books}`}
                  project={project.id}
                  words={open.words}
                  label={open.label}
                />
              </div>
            ) : (
              <Empty title={index.books ? "No name matches" : "No book has been tagged yet"}>
                {!index.books && (
                  <p>Once a model has been trained, under Label › Models, an admin can tag a collection here.</p>
                )}
              </Empty>
            )}
          </>
        );
      }}
    </Loaded>
  );
}
