import { requestHeaders, SIGNED_OUT } from "../api/client";
import { ApiError, type Refusal } from "../api/errors";
import { at } from "../paths";
import { newId } from "../ids";

export interface Picked {
  path: string;
  file: File;
}

const LARGEST_FILE = 2 * 2 ** 30;
const AT_ONCE = 3;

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

/** By XMLHttpRequest, since fetch does not report an upload's progress. */
function send(route: string, { path, file }: Picked, onBytes: (sent: number) => void): Promise<void> {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("PUT", at(`${route}?path=${encodeURIComponent(path)}`));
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

/** Returns the upload's id. */
export async function uploadAll(files: Picked[], onProgress: (share: number) => void, under = "api/"): Promise<string> {
  const tooLarge = files.find(({ file }) => file.size >= LARGEST_FILE);
  if (tooLarge) throw new Error(`${tooLarge.path} is over the limit of 2 GB. Import it with the import_books command.`);
  const upload = newId();
  const total = files.reduce((sum, { file }) => sum + file.size, 0) || 1;
  const waiting = [...files];
  let sent = 0;
  async function work(): Promise<void> {
    for (let picked = waiting.shift(); picked; picked = waiting.shift()) {
      let before = 0;
      await send(`${under}uploads/${upload}/`, picked, (bytes) => {
        sent += bytes - before;
        before = bytes;
        onProgress(sent / total);
      });
    }
  }
  const outcomes = await Promise.allSettled(
    Array.from({ length: AT_ONCE }, () => work().finally(() => (waiting.length = 0))),
  );
  const failure = outcomes.find((outcome) => outcome.status === "rejected");
  if (failure) throw failure.reason;
  return upload;
}
