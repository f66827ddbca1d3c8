/** What lets a paid worker back in without a password. It is stored before it is sent, since the reply may be lost. */

const PREFIX = "scansion/crowd/";

export interface WorkerEntry {
  worker_id: string;
  key: string;
}

export function storedEntry(token: string): WorkerEntry | undefined {
  const stored = localStorage.getItem(PREFIX + token);
  return stored ? (JSON.parse(stored) as WorkerEntry) : undefined;
}

function newKey(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(24));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** A browser has one key for a link, whatever id is given, so that a mistyped id does not lose it. */
export function storeEntry(token: string, worker_id: string): WorkerEntry {
  const entry = { worker_id, key: storedEntry(token)?.key ?? newKey() };
  localStorage.setItem(PREFIX + token, JSON.stringify(entry));
  return entry;
}

const storedNames = (): string[] => Object.keys(localStorage).filter((name) => name.startsWith(PREFIX));

export const hasWorkedHere = (): boolean => storedNames().length > 0;

export function forgetEntries(): void {
  for (const name of storedNames()) localStorage.removeItem(name);
}
