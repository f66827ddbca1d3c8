import { requestHeaders } from "./client";
import { ApiError, type Refusal } from "./errors";

const MAX_BYTES_IN_MEMORY = 100 * 2 ** 20;
const REVOKE_AFTER_MS = 60_000;

function fileNameOf(response: Response): string | undefined {
  const disposition = response.headers.get("Content-Disposition") ?? "";
  const encoded = /filename\*=utf-8''([^;]+)/i.exec(disposition)?.[1];
  return encoded ? decodeURIComponent(encoded) : /filename="([^"]+)"/.exec(disposition)?.[1];
}

function save(url: string, name: string): void {
  const link = document.createElement("a");
  link.href = url;
  link.download = name;
  link.click();
}

/** Saves the file, or throws. A plain link would not tell the page that its download had failed. */
export async function downloadFile(url: string, fallbackName = ""): Promise<void> {
  const response = await fetch(url, { headers: requestHeaders() }).catch(() => {
    throw new ApiError(0);
  });
  if (!response.ok) {
    const refusal = (await response.json().catch(() => undefined)) as Refusal | undefined;
    throw new ApiError(response.status, refusal);
  }
  const name = fileNameOf(response) ?? fallbackName;
  if (Number(response.headers.get("Content-Length")) > MAX_BYTES_IN_MEMORY) {
    // Too large for memory. The browser asks again, writes it straight to disk, and shows its progress.
    await response.body?.cancel();
    save(url, name);
    return;
  }
  const content = await response.blob().catch(() => {
    throw new Error("The download broke off, so nothing was saved. Try again.");
  });
  const blobUrl = URL.createObjectURL(content);
  save(blobUrl, name);
  setTimeout(() => URL.revokeObjectURL(blobUrl), REVOKE_AFTER_MS);
}
