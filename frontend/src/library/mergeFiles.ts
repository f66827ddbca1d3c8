import type { Picked } from "./upload";

const CHUNK_BYTES = 2 ** 22;

/** Loose files whose names are already taken go into a numbered folder with this name. */
export const LOOSE_FILES_FOLDER = "selection";

async function areSame(one: File, other: File): Promise<boolean> {
  if (one.size !== other.size) return false;
  const chunkOf = async (file: File, start: number): Promise<Uint8Array> =>
    new Uint8Array(await file.slice(start, start + CHUNK_BYTES).arrayBuffer());
  for (let start = 0; start < one.size; start += CHUNK_BYTES) {
    const ours = await chunkOf(one, start);
    const theirs = await chunkOf(other, start);
    if (ours.some((byte, place) => byte !== theirs[place])) return false;
  }
  return true;
}

/** A browser cannot read a file that has been edited since it was chosen. */
const wasEdited = (file: File): Promise<boolean> =>
  file
    .slice(0, 1)
    .arrayBuffer()
    .then(
      () => false,
      () => true,
    );

/** The first folder of a path, or "" for a loose file. */
export const topFolder = (path: string): string => path.slice(0, Math.max(0, path.indexOf("/")));

export const inFolder = (folder: string, picked: Picked): Picked => ({
  ...picked,
  path: `${folder}/${picked.path.slice(picked.path.indexOf("/") + 1)}`,
});

async function firstClash(chosen: Map<string, Picked>, more: Picked[]): Promise<Picked | undefined> {
  for (const picked of more) {
    const earlier = chosen.get(picked.path);
    if (earlier && !(await wasEdited(earlier.file)) && !(await areSame(earlier.file, picked.file))) return picked;
  }
}

/** Groups files by top folder. If a path occurs twice, as in files dragged from search results, it starts a new group. */
function byFolder(more: Picked[]): Picked[][] {
  const groups = new Map<string, Picked[]>();
  const times = new Map<string, number>();
  for (const picked of more) {
    const occurrence = (times.get(picked.path) ?? 0) + 1;
    times.set(picked.path, occurrence);
    const key = `${topFolder(picked.path)}/${occurrence}`;
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)!.push(picked);
  }
  return [...groups.values()];
}

interface Merged {
  all: Picked[];
  /** A path that two different files had, and the folder that the later one went to. */
  clash?: { path: string; folder: string };
}

/**
 * Adds files to those already chosen. A file may replace its own earlier version, but never a different file with the
 * same path: in that case it goes to a new folder, with the files that were chosen alongside it.
 */
export async function mergeFiles(old: Picked[], more: Picked[]): Promise<Merged> {
  const chosen = new Map(old.map((picked) => [picked.path, picked]));
  let clash: Merged["clash"];
  for (const group of byFolder(more)) {
    const clashing = await firstClash(chosen, group);
    let placed = group;
    for (let number = 2; clashing && (await firstClash(chosen, placed)); number++) {
      const folder = `${topFolder(clashing.path) || LOOSE_FILES_FOLDER}-${number}`;
      placed = group.map((picked) => inFolder(folder, picked));
      clash = { path: clashing.path, folder };
    }
    for (const picked of placed) chosen.set(picked.path, picked);
  }
  return { all: [...chosen.values()], clash };
}
