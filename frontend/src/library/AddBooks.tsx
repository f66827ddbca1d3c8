import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, call } from "../api/client";
import { refresh } from "../api/queryClient";
import { Choice, Field, Form, type FormValues } from "../ui/forms";
import { EncodingField } from "./EncodingField";
import { FileDrop } from "./FileDrop";
import { inFolder, LOOSE_FILES_FOLDER, topFolder } from "./mergeFiles";
import { type Picked, uploadAll } from "./upload";

const LOOSE_PAGE = new RegExp(
  String.raw`^(${LOOSE_FILES_FOLDER}-\d+/)?[^/]*\d\.(jpe?g|png|tiff?|jp2|hocr|html|xml|txt)$`,
  "i",
);

const isLoosePage = ({ path }: Picked): boolean => LOOSE_PAGE.test(path);

/** The groups of loose pages that can be named as a book: "" for the first, then a folder for each later one. */
function looseGroupsOf(files: Picked[]): string[] {
  const folders = files.filter(isLoosePage).map(({ path }) => topFolder(path));
  return folders.length > 1 ? [...new Set(folders)] : [];
}

/** The server names a book after its folder, so loose pages are put in a folder with the name that was typed. */
function inBookFolders(files: Picked[], nameOf: (group: string) => string): Picked[] {
  const folderFor = (group: string): string =>
    nameOf(group)
      .replace(/[/\\]/g, "-")
      .replace(/^[. ]+/, "");
  const folders = new Map(looseGroupsOf(files).map((group) => [group, folderFor(group)]));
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

  async function preview({ text, checked }: FormValues): Promise<void> {
    const archive_items = text("archive")
      .split(/[\s,;]+/)
      .filter(Boolean);
    // An address may hold a comma, so only a comma before another address ends one.
    const iiif_urls = text("iiif")
      .split(/[,;]?\s+|[,;](?=https?:\/\/)/)
      .filter(Boolean);
    if (!files.length && !archive_items.length && !iiif_urls.length)
      throw new Error("Choose some files, or give an identifier or an address.");
    try {
      const placed = inBookFolders(files, (group) => text(`book${group}`));
      const upload = files.length ? await uploadAll(placed, setUploaded) : undefined;
      const options = { ocr_language: text("language") || undefined, encoding: text("encoding") };
      const body = { upload, archive_items, iiif_urls, ...options, new_version: checked("new_version"), dry_run: true };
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
        <FileDrop files={files} setFiles={setFiles} uploaded={uploaded} allowsSameNames>
          Text can be DjVu XML, hOCR, ALTO, ABBYY, PAGE, PDF, TEI, EPUB or plain text. Scans can be JPEG, PNG, TIFF or
          JP2. A folder of pages becomes one book, with or without its METS, and so does a ZIP from HathiTrust. You can
          add a CSV file with the columns identifier, title, creator, year and language.
        </FileDrop>
        {looseGroupsOf(files).map((group) => (
          <Field
            key={group}
            label={group ? `Name for ${group}` : "Name of the book"}
            hint={
              group
                ? "Give a name if these files are the pages of one book."
                : "Give a name if the numbered files are the pages of one book. Otherwise they are sorted into books by their file names."
            }
          >
            <input name={`book${group}`} maxLength={100} autocomplete="off" />
          </Field>
        ))}
        <Field
          label="From the Internet Archive"
          hint="Give each book’s identifier, or the address of its page at archive.org."
        >
          <textarea name="archive" rows={1} spellcheck={false} />
        </Field>
        <Field
          label="From a library, by IIIF"
          hint="Give the address of each IIIF manifest or collection. A library’s page for a book often has it behind a IIIF logo."
        >
          <textarea name="iiif" rows={2} spellcheck={false} />
        </Field>
        <div class="columns">
          <Field label="Language of scans without OCR" hint="Tesseract’s code, such as deu, fra+eng or script/Fraktur.">
            <input name="language" placeholder="eng" pattern="\w[\w\-]*([\/+]\w[\w\-]*)*" />
          </Field>
          <EncodingField />
        </div>
        <Choice name="new_version">
          This is better OCR of books that are already here. Make it their new version, and keep people’s corrections.
        </Choice>
      </Form>
    </section>
  );
}
