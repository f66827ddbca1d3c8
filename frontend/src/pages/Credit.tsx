import type { VNode } from "preact";
import type { Book, Page } from "../api/types";
import { dropFocus } from "../ui/focus";

const ADDRESS = /^https?:\/\/[^\s@]+$/i;

/** A statement of rights is often the address of a licence. */
function Rights({ statement }: { statement: string }): VNode {
  if (!ADDRESS.test(statement)) return <>{statement}</>;
  return (
    <a href={statement} target="_blank" rel="noreferrer" onMouseDown={dropFocus}>
      {statement.replace(/^https?:\/\/(www\.)?|\/$/gi, "")}
    </a>
  );
}

/** Who asks to be credited for a book, and on what terms it may be used. */
export function Credit({ book }: { book: Book }): VNode | null {
  if (!book.credit && !book.rights) return null;
  return (
    <small class="credit">
      <bdi>{book.credit}</bdi>
      {book.credit && book.rights && " · "}
      {book.rights && "Rights: "}
      {book.rights.split("; ").map((statement, place) => (
        <bdi key={place}>
          {place > 0 && "; "}
          <Rights statement={statement} />
        </bdi>
      ))}
    </small>
  );
}

/** The last row of a screen that shows one page: what its library calls the page, and the book's credit. */
export function PageFooter({ page }: { page: Page | undefined }): VNode | null {
  if (!page) return null;
  const { book, canvas_label } = page;
  if (!book.credit && !book.rights && !book.manifest) return null;
  return (
    <footer class="page-footer" aria-label="Source of the page" tabIndex={0}>
      <small dir="auto">{canvas_label}</small>
      <Credit book={book} />
    </footer>
  );
}
