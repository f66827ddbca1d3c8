import type { ComponentChildren, VNode } from "preact";
import { type Dispatch, type StateUpdater, useRef, useState } from "preact/hooks";
import { count } from "../format";
import { Problem } from "../ui/states";
import { mergeFiles } from "./mergeFiles";
import { droppedFrom, type Picked, pickedFrom } from "./upload";

const MAX_NAMES_SHOWN = 6;

/** Files are listed by name, so that people notice one left over from an earlier choice. */
function namesOf(files: Picked[]): string {
  const names = files.slice(0, MAX_NAMES_SHOWN).map(({ path }) => path);
  const others = files.length - names.length;
  return others ? `${names.join(", ")} and ${count(others)} more` : names.join(", ");
}

function FileButton(props: { label: string; folder?: boolean; onPick: (files: Picked[]) => void }): VNode {
  return (
    <label class="button">
      {props.label}
      <input
        class="visually-hidden"
        type="file"
        multiple
        ref={(input) => {
          if (input) input.webkitdirectory = Boolean(props.folder);
        }}
        onChange={({ currentTarget: input }) => {
          props.onPick(pickedFrom(input.files));
          input.value = "";
        }}
      />
    </label>
  );
}

interface Props {
  files: Picked[];
  setFiles: Dispatch<StateUpdater<Picked[]>>;
  /** The share that has been sent, from 0 to 1. Undefined when no upload is running. */
  uploaded: number | undefined;
  /** A file whose name is already taken gets a folder of its own. Without this, it is refused. */
  allowsSameNames?: boolean;
  children: ComponentChildren;
}

export function FileDrop({ files, setFiles, uploaded, allowsSameNames, children }: Props): VNode {
  const [problem, setProblem] = useState("");
  const [moved, setMoved] = useState("");
  // Files are compared in the background, so each choice waits for the one before it.
  const chosen = useRef(Promise.resolve(files));

  async function join(old: Picked[], more: Picked[]): Promise<Picked[]> {
    const { all, clash } = await mergeFiles(old, more);
    if (clash && !allowsSameNames)
      throw new Error(
        `A different ${clash.path} is chosen already, so nothing was added. Rename one, or choose the folders that hold them.`,
      );
    if (clash)
      setMoved(`A different ${clash.path} was chosen before, so these files are kept apart, as ${clash.folder}.`);
    setFiles(all);
    return all;
  }
  function add(more: Picked[]): void {
    setProblem("");
    chosen.current = chosen.current.then((old) =>
      join(old, more).catch((error: Error) => {
        setProblem(error.message);
        return old;
      }),
    );
  }
  function clear(): void {
    chosen.current = Promise.resolve([]);
    setFiles([]);
    setProblem("");
    setMoved("");
  }
  const megabytes = files.reduce((sum, { file }) => sum + file.size, 0) / 2 ** 20;

  return (
    <div
      class="file-drop"
      onDragOver={(event) => event.preventDefault()}
      onDrop={(event) => {
        event.preventDefault();
        if (event.dataTransfer) void droppedFrom(event.dataTransfer).then(add);
      }}
    >
      <p>Drop files, folders or ZIPs here</p>
      <div class="row">
        <FileButton label="Choose files" onPick={add} />
        <FileButton label="Choose a folder" folder onPick={add} />
      </div>
      <small>{children}</small>
      {files.length > 0 && (
        <p role="status">
          <b>{namesOf(files)}</b> <small>{Math.max(megabytes, 0.1).toFixed(1)} MB</small>{" "}
          <button type="button" class="link" onClick={clear}>
            Clear
          </button>
        </p>
      )}
      {moved && <p class="notice warning">{moved}</p>}
      <Problem message={problem} />
      {uploaded !== undefined && <progress value={uploaded} aria-label="Uploading" />}
    </div>
  );
}
