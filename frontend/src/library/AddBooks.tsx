import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, call } from "../api/client";
import { refresh } from "../api/queryClient";
import { Field, Form, type Values } from "../ui/forms";
import { EncodingField } from "./EncodingField";
import { FileDrop } from "./FileDrop";
import { inFolder, SELECTION, topFolder } from "./picks";
import { type Picked, uploadAll } from "./upload";

const LOOSE_PAGE = new RegExp(String.raw`^(${SELECTION}-\d+/)?[^/]*\d\.(jpe?g|png|tiff?|jp2|hocr|html|xml|txt)$`, "i");

const isLoosePage = ({ path }: Picked): boolean => LOOSE_PAGE.test(path);

/** The sets of loose pages that may be given a name: "" for the first, then the folders of their namesakes. */
function selectionsOf(files: Picked[]): string[] {
  const folders = files.filter(isLoosePage).map(({ path }) => topFolder(path));
  return folders.length > 1 ? [...new Set(folders)] : [];
}

/** A folder's name is its book's, so loose pages are put in one. */
function named(files: Picked[], nameOf: (selection: string) => string): Picked[] {
  const folderFor = (selection: string): string =>
    nameOf(selection)
      .replace(/[/\\]/g, "-")
      .replace(/^[. ]+/, "");
  const folders = new Map(selectionsOf(files).map((selection) => [selection, folderFor(selection)]));
  const placed = files.map((picked) => {
    const folder = isLoosePage(picked) && folders.get(topFolder(picked.path));
    return folder ? inFolder(folder, picked) : picked;
  });
  if (new Set(placed.map(({ path }) => path)).size < placed.length)
    throw new Error("Give each book a name of its own.");
  return placed;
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
      const placed = named(files, (selection) => text(`book${selection}`));
      const upload = files.length ? await uploadAll(placed, setUploaded) : undefined;
      const options = { ocr_language: text("language") || undefined, encoding: text("encoding") };
      const body = { upload, archive_items, ...options, dry_run: true };
      const params = { path: { collection_id: collection } };
      await call(api.POST("/api/collections/{collection_id}/imports/", { params, body }));
      onStarted();
      refresh();
    } finally {
      setUploaded(undefined);
    }
  }

  return (
    <section class="card" hidden={hidden}>
      <h2>Add books</h2>
      <Form submit="Preview" onSubmit={preview}>
        <FileDrop files={files} setFiles={setFiles} uploaded={uploaded} keepsNamesakes>
          DjVu XML, hOCR, ALTO, ABBYY, PAGE, PDF or text; JPEG, PNG, TIFF or JP2 scans; a CSV of identifier, title,
          creator and year. A folder of pages is one book.
        </FileDrop>
        {selectionsOf(files).map((selection) => (
          <Field
            key={selection}
            label={selection ? `Name for ${selection}` : "Name of the book"}
            hint={
              selection
                ? "If its files are the pages of one book."
                : "If the loose, numbered files are the pages of one. Left blank, their names tell the books apart."
            }
          >
            <input name={`book${selection}`} maxLength={100} autocomplete="off" />
          </Field>
        ))}
        <Field label="From the Internet Archive" hint="Identifiers, or the addresses of their pages.">
          <textarea name="archive" rows={1} spellcheck={false} />
        </Field>
        <div class="columns">
          <Field label="Language of scans without OCR" hint="Tesseract’s code, such as deu, fra+eng or script/Fraktur.">
            <input name="language" placeholder="eng" pattern="\w[\w\-]*([\/+]\w[\w\-]*)*" />
          </Field>
          <EncodingField />
        </div>
      </Form>
    </section>
  );
}
