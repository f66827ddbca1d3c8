import type { Picked } from "./upload";

const CHUNK = 2 ** 22;

/** The folder for loose files that have the names of earlier ones. */
export const SELECTION = "selection";

async function areSame(one: File, other: File): Promise<boolean> {
  if (one.size !== other.size) return false;
  const chunkOf = async (file: File, start: number): Promise<Uint8Array> =>
    new Uint8Array(await file.slice(start, start + CHUNK).arrayBuffer());
  for (let start = 0; start < one.size; start += CHUNK) {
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

/** Empty for a loose file. */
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

/** One pick may itself hold a path twice, as when files are dragged from a search's results. */
function byFolder(more: Picked[]): Picked[][] {
  const groups = new Map<string, Picked[]>();
  const times = new Map<string, number>();
  for (const picked of more) {
    const time = (times.get(picked.path) ?? 0) + 1;
    times.set(picked.path, time);
    const key = `${topFolder(picked.path)}/${time}`;
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)!.push(picked);
  }
  return [...groups.values()];
}

interface Joined {
  all: Picked[];
  /** A path that two different files had, and the folder that the later one went to. */
  clash?: { path: string; folder: string };
}

/** A file replaces only its own earlier version. If it would replace another, its pick goes to a new folder. */
export async function withPick(old: Picked[], more: Picked[]): Promise<Joined> {
  const chosen = new Map(old.map((picked) => [picked.path, picked]));
  let clash: Joined["clash"];
  for (const group of byFolder(more)) {
    const namesake = await firstClash(chosen, group);
    let placed = group;
    for (let number = 2; namesake && (await firstClash(chosen, placed)); number++) {
      const folder = `${topFolder(namesake.path) || SELECTION}-${number}`;
      placed = group.map((picked) => inFolder(folder, picked));
      clash = { path: namesake.path, folder };
    }
    for (const picked of placed) chosen.set(picked.path, picked);
  }
  return { all: [...chosen.values()], clash };
}
