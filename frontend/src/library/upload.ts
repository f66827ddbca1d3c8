import { v4 as uuid } from "uuid";
import { requestHeaders, SIGNED_OUT } from "../api/client";
import { ApiError, type Refusal } from "../api/errors";
import { siteUrl } from "../paths";

export interface Picked {
  path: string;
  file: File;
}

const MAX_FILE_BYTES = 2 * 2 ** 30;
const PARALLEL_UPLOADS = 3;

export const pickedFrom = (files: FileList | null): Picked[] =>
  [...(files ?? [])].map((file) => ({ path: file.webkitRelativePath || file.name, file }));

async function walk(entry: FileSystemEntry): Promise<Picked[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Picked[] = [];
  for (;;) {
    // A folder is read in batches, until one is empty.
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) return found;
    found.push(...(await Promise.all(batch.map(walk))).flat());
  }
}

export async function droppedFrom(transfer: DataTransfer): Promise<Picked[]> {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  return (await Promise.all(entries.map(walk))).flat();
}

/** Uses XMLHttpRequest, since fetch does not report an upload's progress. */
function send(route: string, { path, file }: Picked, onBytes: (sent: number) => void): Promise<void> {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("PUT", siteUrl(`${route}?path=${encodeURIComponent(path)}`));
    for (const [name, value] of Object.entries(requestHeaders())) request.setRequestHeader(name, value);
    request.setRequestHeader("Content-Type", "application/octet-stream");
    request.responseType = "json";
    request.upload.onprogress = (event) => onBytes(event.loaded);
    request.onloadend = () => {
      if (request.status === 204) return resolve();
      if (request.status === 401) dispatchEvent(new Event(SIGNED_OUT));
      reject(new Error(`${path}: ${new ApiError(request.status, request.response as Refusal | undefined).message}`));
    };
    request.send(file);
  });
}

/** Uploads the files, a few at a time, and returns the upload's id. The first failure stops the rest. */
export async function uploadAll(files: Picked[], onProgress: (share: number) => void, under = "api/"): Promise<string> {
  const tooLarge = files.find(({ file }) => file.size >= MAX_FILE_BYTES);
  if (tooLarge) throw new Error(`${tooLarge.path} is over the limit of 2 GB. Import it with the import_books command.`);
  const upload = uuid();
  const total = files.reduce((sum, { file }) => sum + file.size, 0) || 1;
  const waiting = [...files];
  let sent = 0;
  async function work(): Promise<void> {
    while (waiting.length) {
      const picked = waiting.shift()!;
      let before = 0;
      await send(`${under}uploads/${upload}/`, picked, (bytes) => {
        sent += bytes - before;
        before = bytes;
        onProgress(sent / total);
      });
    }
  }
  function stop(error: unknown): never {
    waiting.length = 0;
    throw error;
  }
  const workers = Array.from({ length: PARALLEL_UPLOADS }, () => work().catch(stop));
  const outcomes = await Promise.allSettled(workers);
  const failure = outcomes.find((outcome) => outcome.status === "rejected");
  if (failure) throw failure.reason;
  return upload;
}
