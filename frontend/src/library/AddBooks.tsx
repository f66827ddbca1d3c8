import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, call } from "../api/client";
import { Field, Form, type Values } from "../ui/forms";
import { FileDrop } from "./FileDrop";
import { type Picked, uploadAll } from "./upload";

const isLoosePage = ({ path }: Picked): boolean => /^[^/]*\d\.(jpe?g|png|tiff?|jp2|hocr|html|xml|txt)$/i.test(path);

/** A folder's name is its book's, so loose pages are put in one. */
function named(files: Picked[], book: string): Picked[] {
  const folder = book.replace(/[/\\]/g, "-").replace(/^[. ]+/, "");
  return files.map((picked) =>
    folder && isLoosePage(picked) ? { ...picked, path: `${folder}/${picked.path}` } : picked,
  );
}

interface Props {
  collection: number;
  hidden: boolean;
  onStarted: () => void;
}

export function AddBooks({ collection, hidden, onStarted }: Props): VNode {
  const [files, setFiles] = useState<Picked[]>([]);
  const [uploaded, setUploaded] = useState<number>();

  async function preview({ text }: Values): Promise<void> {
    const archive_items = text("archive")
      .split(/[\s,;]+/)
      .filter(Boolean);
    if (!files.length && !archive_items.length) throw new Error("Choose some files, or give an identifier.");
    try {
      const upload = files.length ? await uploadAll(named(files, text("book")), setUploaded) : undefined;
      const body = { upload, archive_items, ocr_language: text("language") || undefined, dry_run: true };
      const params = { path: { collection_id: collection } };
      await call(api.POST("/api/collections/{collection_id}/imports/", { params, body }));
      onStarted();
    } finally {
      setUploaded(undefined);
    }
  }

  return (
    <section class="card" hidden={hidden}>
      <h2>Add books</h2>
      <Form submit="Preview" onSubmit={preview}>
        <FileDrop files={files} setFiles={setFiles} uploaded={uploaded}>
          DjVu XML, hOCR, ALTO, ABBYY, PAGE, PDF or text; JPEG, PNG, TIFF or JP2 scans; a CSV of identifier, title,
          creator and year. A folder of pages is one book.
        </FileDrop>
        {files.filter(isLoosePage).length > 1 && (
          <Field label="Name of the book" hint="If the loose, numbered files are the pages of one.">
            <input name="book" maxLength={100} autocomplete="off" />
          </Field>
        )}
        <div class="columns uneven">
          <Field label="From the Internet Archive" hint="Identifiers, or the addresses of their pages.">
            <textarea name="archive" rows={1} spellcheck={false} />
          </Field>
          <Field label="Language of scans without OCR" hint="Tesseract’s code, such as deu or fra+eng.">
            <input name="language" placeholder="eng" pattern="\w+(\+\w+)*" />
          </Field>
        </div>
      </Form>
    </section>
  );
}
