import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { siteUrl } from "../paths";
import { filterOf, type PoemFilter } from "../poems/filters";
import { Dialog } from "../ui/Dialog";
import { Download } from "../ui/Download";
import { useUrlParams } from "../ui/urlParams";
import { CorpusPreview } from "./CorpusSummary";
import { filterQuery } from "./filterQuery";
import { KeyedButton } from "./KeyedButton";

const EXPORTS = [
  {
    title: "TEI",
    about: "An edition: stanzas, page beginnings, sources, and who corrected what.",
    files: ["poems.xml"],
  },
  { title: "Plain texts", about: "A text file for each poem, with a table that describes them.", files: ["poems.zip"] },
  {
    title: "A row for each poem",
    about: "JSON Lines also has each line’s place on its page.",
    files: ["poems.jsonl", "poems.csv"],
  },
  { title: "A row for each work", about: "Each poem once, with its printings.", files: ["works.jsonl", "works.csv"] },
];

function ExportChoices({ collection, filter }: { collection: number; filter: PoemFilter }): VNode {
  return (
    <ul class="export-choices">
      {EXPORTS.map(({ title, about, files }) => (
        <li key={title}>
          <div>
            <b>{title}</b>
            <small>{about}</small>
          </div>
          {files.map((file) => (
            <Download
              key={file}
              class="button"
              path={`api/collections/${collection}/export/${file}${filterQuery(filter)}`}
            >
              {file}
            </Download>
          ))}
        </li>
      ))}
      <li>
        <div>
          <b>A release</b>
          <small>All of these, with a data card, in one file that never changes and can be cited.</small>
        </div>
        <a class="button" href={siteUrl(`collections/${collection}/releases${filterQuery(filter, { new: "1" })}`)}>
          Make a release…
        </a>
      </li>
    </ul>
  );
}

/** Exports the poems that the list’s filters choose. */
export function PoemExports({ collection }: { collection: number }): VNode {
  const [urlParams] = useUrlParams();
  const [isOpen, setIsOpen] = useState(false);
  const filter = filterOf(urlParams);
  return (
    <>
      <KeyedButton of={{ key: "e", does: "Export…", run: () => setIsOpen(true) }} />
      {isOpen && (
        <Dialog title="Export these poems" onClose={() => setIsOpen(false)}>
          <CorpusPreview collection={collection} filter={filter} />
          <ExportChoices collection={collection} filter={filter} />
        </Dialog>
      )}
    </>
  );
}
