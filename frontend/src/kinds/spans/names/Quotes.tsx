import { keepPreviousData, useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { apiQuery } from "../../../api/queries";
import { plural, titleOf } from "../../../format";
import { placeOf } from "../../../pages/places";
import { siteUrl } from "../../../paths";
import { Pager, PER_SCREEN } from "../../../ui/Pager";
import { Quoted } from "../../../ui/Quoted";
import { Loaded } from "../../../ui/states";
import { Files } from "./Files";
import { onIndex, type Scope } from "./scope";

/** One row of a name’s counts, to which its mentions are narrowed. */
export interface Narrowing {
  title: string;
  query: { book?: number; poem?: number; poet?: string; decade?: string };
}

interface Props {
  scope: Scope;
  id: number;
  narrowing: Narrowing | null;
  onWiden: () => void;
}

export function Quotes({ scope, id, narrowing, onWiden }: Props): VNode {
  const [offset, setOffset] = useState(0);
  const query = { ...narrowing?.query, offset, limit: PER_SCREEN };
  const found = useQuery({
    ...apiQuery("/api/projects/{project_id}/names/{name_id}/mentions/", onIndex(scope, query, { name_id: id })),
    placeholderData: keepPreviousData,
  });
  return (
    <Loaded from={found}>
      {({ mentions, total }) => (
        <section class="stack" aria-label="Mentions">
          {narrowing && (
            <p class="row spread">
              <span>
                <b dir="auto">{narrowing.title}</b>: {plural(total, "mention")}
              </span>
              <button class="link" onClick={onWiden}>
                Show all
              </button>
            </p>
          )}
          <ul class="entries">
            {mentions.map(({ book, index, leaf, printed_number, start, end, label, text, source, poem, poet }) => (
              <li key={[book.id, index, start, end, label].join()}>
                <a
                  class="entry"
                  href={siteUrl(`projects/${scope.project.id}/mentions/${book.id}/${index}?start=${start}&end=${end}`)}
                >
                  <span class="stack">
                    <Quoted text={text} />
                    <small>
                      {poem && <span dir="auto">{`“${poem}”${poet && ` by ${poet}`}, in `}</span>}
                      <cite dir="auto">{titleOf(book)}</cite>
                      {book.year !== null && ` (${book.year})`}, {placeOf({ leaf, printed_number })}{" "}
                      <span class="tag">{source}</span>
                    </small>
                  </span>
                </a>
              </li>
            ))}
          </ul>
          <Pager offset={offset} total={total} onChange={setOffset} />
          <Files scope={scope} title="CSV" files={{ "mentions.csv": "this name’s mentions" }} more={{ only: id }} />
        </section>
      )}
    </Loaded>
  );
}
