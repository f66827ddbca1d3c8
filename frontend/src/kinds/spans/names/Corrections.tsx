import { keepPreviousData, useMutation, useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { api, call } from "../../../api/client";
import { messageOf } from "../../../api/errors";
import { apiQuery } from "../../../api/queries";
import { refresh } from "../../../api/queryClient";
import type { Schemas } from "../../../api/types";
import { count, labelName, plural } from "../../../format";
import { Dialog } from "../../../ui/Dialog";
import { ActionButton } from "../../../ui/forms";
import { Key, type Shortcut, useShortcuts } from "../../../ui/keys";
import { SearchBox } from "../../../ui/SearchBox";
import { Loaded, Problem } from "../../../ui/states";
import { onIndex, type Scope } from "./scope";

type Operation = Schemas["OperationInfo"];

const SPLIT = { key: "s", does: "Split the chosen wordings out" };
const MERGE = { key: "m", does: "Merge into another name, or move the chosen wordings there" };
const UNDO = { key: "u", does: "Undo the last correction" };
export const CORRECTION_KEYS: Shortcut[] = [SPLIT, MERGE, UNDO].map((each) => ({ ...each, run: () => undefined }));

const OFFERED = 8;
const FIRST_WORDINGS = 12;

export function LastCorrection(props: { project: number; operation: Operation; onUndone: () => void }): VNode {
  const params = { path: { project_id: props.project, operation_id: props.operation.id } };
  const undo = useMutation({
    mutationFn: () => call(api.POST("/api/projects/{project_id}/operations/{operation_id}/undo/", { params })),
    onSuccess() {
      refresh();
      props.onUndone();
    },
  });
  const run = (): void => void (undo.isPending || undo.mutate());
  useShortcuts([{ ...UNDO, run }]);
  return (
    <>
      <p class="notice good" role="status">
        <span>{props.operation.summary}</span>
        <button aria-busy={undo.isPending} onClick={run}>
          Undo <Key name={UNDO.key} />
        </button>
      </p>
      <Problem message={messageOf(undo.error)} />
    </>
  );
}

interface TargetProps {
  scope: Scope;
  title: string;
  except: number;
  onChoose: (name: number) => Promise<unknown>;
  onClose: () => void;
}

function TargetDialog({ scope, title, except, onChoose, onClose }: TargetProps): VNode {
  const [q, setQ] = useState("");
  // A search reaches the names of all books.
  const query = { q, sources: "all" as const, book: q ? undefined : scope.where.book, limit: OFFERED + 1 };
  const found = useQuery({
    ...apiQuery("/api/projects/{project_id}/names/", onIndex(scope, query)),
    placeholderData: keepPreviousData,
  });
  const list = useRef<HTMLUListElement>(null);
  function onKeyDown(event: KeyboardEvent): void {
    const first = list.current?.querySelector("button");
    // The list lags behind the typing, and a name from an earlier search must not be taken.
    const isCurrent = (event.target as HTMLInputElement).value === q && !found.isPlaceholderData;
    if (event.key === "Enter" && q && isCurrent && !event.repeat) first?.click();
    else if (event.key === "ArrowDown") first?.focus();
    else return;
    event.preventDefault();
  }
  return (
    <Dialog title={title} onClose={onClose}>
      <div class="row" onKeyDown={onKeyDown}>
        <SearchBox name="Find the other name" words="" onChange={setQ} />
        {q && (
          <small>
            <Key name="Enter" /> takes the first
          </small>
        )}
      </div>
      <Loaded from={found}>
        {({ names }) => {
          const others = names.filter(({ id }) => id !== except).slice(0, OFFERED);
          if (!others.length) return <p class="muted">No other name matches.</p>;
          return (
            <ul class="stack targets" ref={list}>
              {others.map(({ id, name, label, mentions }) => (
                <li key={id}>
                  <ActionButton onClick={() => onChoose(id)}>
                    <span dir="auto">{name}</span>{" "}
                    <small>
                      {labelName(label, scope.project.labels)}, {plural(mentions, "mention")}
                    </small>
                  </ActionButton>
                </li>
              ))}
            </ul>
          );
        }}
      </Loaded>
    </Dialog>
  );
}

interface Props {
  scope: Scope;
  entry: Schemas["NameEntry"];
  onOpen: (name: number) => void;
  onCorrected: (operation: Operation) => void;
}

/** The wordings that are grouped under a name. An admin can split some out, or merge the name into another. */
export function Wordings({ scope, entry: { name, wordings }, onOpen, onCorrected }: Props): VNode {
  const [ticked, setTicked] = useState<string[]>([]);
  const [isChoosingTarget, setChoosingTarget] = useState(false);
  const [showsAll, setShowsAll] = useState(false);
  const mayCorrect = scope.project.my_role === "admin";
  const chosen = ticked.filter((words) => wordings.some((each) => each.words === words));

  async function move(to?: number): Promise<void> {
    const params = { path: { project_id: scope.project.id, name_id: name.id } };
    const body = { wordings: chosen, to, book: scope.where.book };
    onCorrected(await call(api.POST("/api/projects/{project_id}/names/{name_id}/move/", { params, body })));
    setTicked([]);
    setChoosingTarget(false);
    refresh();
    if (to) onOpen(to);
  }
  const splitting = useMutation({ mutationFn: () => move() });
  const canSplit = mayCorrect && chosen.length > 0 && !splitting.isPending;
  const canMerge = mayCorrect && (chosen.length > 0 || !name.link);
  const split = (): void => void (canSplit && splitting.mutate());
  const merge = (): void => setChoosingTarget(canMerge);
  useShortcuts([
    { ...SPLIT, run: split },
    { ...MERGE, run: merge },
  ]);

  const toggle = (words: string): void =>
    setTicked(chosen.includes(words) ? chosen.filter((each) => each !== words) : [...chosen, words]);
  const isMovable = ({ mentions, linked }: Schemas["WordingCount"]): boolean => mayCorrect && linked < mentions;
  const shown = showsAll ? wordings : wordings.slice(0, FIRST_WORDINGS);
  return (
    <div class="stack wordings" role="group" aria-label="Wordings">
      <div class="row chips">
        {shown.map((each) => {
          const content = (
            <>
              <span dir="auto">{each.words}</span> <small>{count(each.mentions)}</small>
            </>
          );
          if (!isMovable(each)) return <span key={each.words}>{content}</span>;
          return (
            <button key={each.words} aria-pressed={chosen.includes(each.words)} onClick={() => toggle(each.words)}>
              {content}
            </button>
          );
        })}
        {shown.length < wordings.length && (
          <button onClick={() => setShowsAll(true)}>and {count(wordings.length - shown.length)} more</button>
        )}
      </div>
      {wordings.some(isMovable) && (
        <div class="row">
          <button disabled={!canSplit} onClick={split}>
            Split out <Key name={SPLIT.key} />
          </button>
          <button disabled={!canMerge} onClick={merge}>
            {chosen.length || name.link ? "Move to…" : "Merge into…"} <Key name={MERGE.key} />
          </button>
          <small>
            {chosen.length
              ? `In ${scope.where.book ? "this book only" : "every book"}.`
              : "Choose any that do not belong."}
          </small>
        </div>
      )}
      <Problem message={messageOf(splitting.error)} />
      {isChoosingTarget && (
        <TargetDialog
          scope={scope}
          title={chosen.length ? `Move ${plural(chosen.length, "wording")} to` : `Merge ${name.name} into`}
          except={name.id}
          onChoose={move}
          onClose={() => setChoosingTarget(false)}
        />
      )}
    </div>
  );
}
