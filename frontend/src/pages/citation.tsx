import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Book, Page, Poem } from "../api/types";
import { titleOf } from "../format";
import { siteUrl } from "../paths";
import { Dialog } from "../ui/Dialog";
import { Field } from "../ui/forms";
import type { Shortcut } from "../ui/keys";
import { Toast, useMessage } from "../ui/Toast";
import { citedPages } from "./places";

const bookCitation = (book: Book): string =>
  [book.creator, titleOf(book)].filter(Boolean).join(", ") + (book.year ? ` (${book.year})` : "");

const fullAddress = (path: string): string => location.origin + siteUrl(path);

export function pageCitation({ book, leaf, printed_number }: Page): string {
  const pages = citedPages({ leaves: [leaf], printed_numbers: [printed_number] });
  const address = fullAddress(`cite/${book.collection}/${encodeURIComponent(book.identifier)}/${leaf}`);
  return `${bookCitation(book)}, ${pages}. ${address}`;
}

/** A poem with no title goes by its first line. A poet who wrote the whole book is named once. */
export function poemCitation({ summary, address }: Poem): string {
  const { author, book } = summary;
  const title = (summary.title || summary.opening.split("\n")[0]!).trim().replace(/[.,;:]+$/, "");
  const isOwnBook = summary.author_source === "book" || author === book.creator;
  const source = bookCitation(isOwnBook ? { ...book, creator: "" } : book);
  const parts = [author, `“${title}”`, `in ${source}`, citedPages(summary)];
  return `${parts.filter(Boolean).join(", ")}. ${fullAddress(address)}`;
}

/** The key that copies a citation, and what it shows. A site without HTTPS has no clipboard, so there it is shown. */
export function useCitation(citation: string | undefined): [Shortcut, VNode] {
  const [message, say] = useMessage();
  const [shown, setShown] = useState("");
  async function copy(text: string): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      say(`Copied: ${text}`);
    } catch {
      setShown(text);
    }
  }
  const shortcut = { key: "c", does: "Copy citation", run: () => void (citation && copy(citation)) };
  const outcome = (
    <>
      <Toast message={message} />
      {shown && (
        <Dialog title="Citation" onClose={() => setShown("")}>
          <Field label="Copy it from here" hint="This browser did not let the site copy it for you.">
            <textarea readOnly autofocus rows={4} value={shown} onFocus={(event) => event.currentTarget.select()} />
          </Field>
        </Dialog>
      )}
    </>
  );
  return [shortcut, outcome];
}
