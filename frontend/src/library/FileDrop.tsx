import type { ComponentChildren, VNode } from "preact";
import type { Dispatch, StateUpdater } from "preact/hooks";
import { count } from "../format";
import { droppedFrom, type Picked, pickedFrom } from "./upload";

const MOST_NAMED = 6;

/** By name, so that one left from an earlier choice is noticed. */
function namesOf(files: Picked[]): string {
  const names = files.slice(0, MOST_NAMED).map(({ path }) => path);
  const others = files.length - names.length;
  return others ? `${names.join(", ")} and ${count(others)} more` : names.join(", ");
}

function FileButton(props: { label: string; folder?: boolean; onPick: (files: Picked[]) => void }): VNode {
  return (
    <label class="button">
      {props.label}
      <input
        class="hidden"
        type="file"
        multiple
        ref={(input) => void (input && (input.webkitdirectory = Boolean(props.folder)))}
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
  /** The share sent, while they are being sent. */
  uploaded: number | undefined;
  children: ComponentChildren;
}

export function FileDrop({ files, setFiles, uploaded, children }: Props): VNode {
  const add = (more: Picked[]): void =>
    setFiles((old) => [...new Map([...old, ...more].map((picked) => [picked.path, picked])).values()]);
  const megabytes = files.reduce((sum, { file }) => sum + file.size, 0) / 2 ** 20;

  return (
    <div
      class="drop"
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
          <button type="button" class="link" onClick={() => setFiles([])}>
            Clear
          </button>
        </p>
      )}
      {uploaded !== undefined && <progress value={uploaded} aria-label="Uploading" />}
    </div>
  );
}
