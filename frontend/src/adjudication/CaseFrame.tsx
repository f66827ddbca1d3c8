import type { ComponentChildren, VNode } from "preact";
import { useLocation } from "preact-iso";
import type { Case, Citation } from "../api/types";
import { when } from "../format";
import { GuidelinesDialog } from "../guidelines/GuidelinesDialog";
import { PageCaption } from "../pages/PageStage";
import { at } from "../paths";
import { dropFocus } from "../ui/focus";
import { useOneGesturePerPage } from "../ui/gestures";
import { KeyHelp, type Shortcut, ShortcutButton, useShortcuts } from "../ui/keys";
import { useTitle } from "../ui/Shell";
import { Problem } from "../ui/states";
import { Toast } from "../ui/Toast";
import { CiteDialog, SendBackDialog } from "./dialogs";
import type { Hearing } from "./hearing";
import { address } from "./shelves";

const STANDINGS: Record<Case["standing"], [words: string, style: string]> = {
  disputed: ["disputed", "failed"],
  stale: ["stale: an answer has changed", "queued"],
  waiting: ["someone has yet to answer", "queued"],
  decided: ["decided", "done"],
  agreed: ["agreed", "done"],
  single: ["one answer", ""],
};

interface Props {
  hearing: Hearing;
  /** Of the dispute that a citation is for. */
  place: number;
  inQuestion: (number | null)[];
  /** Keys that change the decision. Of two with one key, the first counts. */
  deciding: Shortcut[];
  /** Keys that only change the view. */
  looking: Shortcut[];
  help: string;
  saveText: string;
  onSave: () => void;
  rail: ComponentChildren;
  children: ComponentChildren;
}

function Remarks({ matter }: { matter: Case }): VNode {
  const { versions, gold } = matter;
  const remarks = versions.flatMap(({ annotator, comment, sent_back }) => [
    ...(comment ? [[annotator, comment]] : []),
    ...(sent_back ? [[`Sent back to ${annotator}`, sent_back]] : []),
  ]);
  return (
    <div class="remarks stack">
      {remarks.map(([who, words]) => (
        <small key={who}>
          <b>{who}:</b> <q dir="auto">{words}</q>
        </small>
      ))}
      {gold && (
        <small>
          Decided by {gold.method === "majority" ? "the majority" : gold.decided_by}
          {gold.method === "one-person" && ", who took one person’s answers"}, {when(gold.created_at)}.
          {gold.rules.length > 0 && ` It cites ${gold.rules.length > 1 ? "rules" : "rule"} ${gold.rules.join(", ")}.`}
        </small>
      )}
    </div>
  );
}

function SaveState({ hearing, onSave }: { hearing: Hearing; onSave: () => void }): VNode | null {
  const { saving, outdated, restored } = hearing;
  if (saving.error && outdated)
    return (
      <p class="notice problem" role="alert">
        <span>{saving.error.message} Your unsaved decision is kept.</span>
        <button onClick={hearing.reload}>Reload</button>
      </p>
    );
  if (saving.error) return <Problem message={saving.error.message} retry={onSave} />;
  if (!restored) return null;
  return (
    <p class="notice warning" role="status">
      <span>This is your unsaved decision.</span>
      <button class="link" onClick={hearing.discard}>
        Discard
      </button>
    </p>
  );
}

export function CaseFrame({ hearing, place, ...props }: Props): VNode {
  const { project, matter, ruling, change, dialog, setDialog, mayDecide } = hearing;
  const citation = ruling.citations[place]!;
  const cite = (changes: Partial<Citation>): void =>
    change({ citations: ruling.citations.with(place, { ...citation, ...changes }) });
  const cause = (key: string, does: string): Shortcut & { on: boolean } => {
    const on = citation.cause === does.toLowerCase();
    return { key, does, on, run: () => cite({ cause: on ? "" : does.toLowerCase() }) };
  };
  const noting = [
    {
      key: "c",
      does: citation.rule ? `Rule ${citation.rule}` : "Cite a rule",
      on: Boolean(citation.rule),
      run: () => setDialog("cite"),
    },
    { key: "=", does: "Known answer", on: ruling.known, run: () => change({ known: !ruling.known }) },
    ...(matter.disputes.length ? [cause("h", "Ambiguous"), cause("/", "Mistake")] : []),
  ];
  const tools = [
    ...(mayDecide ? [{ key: "s", does: "Send back", run: () => setDialog("send") }] : []),
    { key: "PageDown", does: "Next page", run: hearing.goOn },
    ...props.looking,
    { key: ";", does: "Guidelines", run: () => setDialog("guidelines") },
    { key: "?", does: "Help", run: () => setDialog("help") },
  ];
  const save = { key: "Enter", does: "Save as gold", run: props.onSave };
  useShortcuts(mayDecide ? [save, ...noting, ...tools, ...props.deciding] : tools);
  useOneGesturePerPage(matter.item);
  useTitle(`Adjudication · ${project.name}`);
  const fromModel = useLocation().query.back === "model";
  const close = (): void => setDialog(undefined);
  const [standing, style] = STANDINGS[matter.standing];

  return (
    <div class="bench">
      <header class="bench-bar">
        <a class="up" href={fromModel ? at(`projects/${project.id}/model`) : address(project.id, hearing.shelf)}>
          ‹ {fromModel ? "Doubted labels" : "Adjudication"}
        </a>
        <PageCaption page={matter.page} />
        <span class={`tag ${style}`}>{standing}</span>
      </header>
      <main class="bench-body" data-case={matter.item}>
        {props.children}
        <aside
          class="rail broad"
          aria-label="The decision"
          onMouseDown={(event) => event.target instanceof HTMLInputElement || dropFocus(event)}
        >
          {props.rail}
          <Remarks matter={matter} />
          {mayDecide && (
            <>
              <div class="tools">
                {noting.map((each) => (
                  <ShortcutButton key={each.key} of={each} pressed={each.on} />
                ))}
              </div>
              {ruling.known && (
                <input
                  aria-label="Explanation for practice"
                  placeholder="Why, for those who practise on it"
                  maxLength={5000}
                  dir="auto"
                  value={ruling.comment}
                  onInput={(event) => change({ comment: event.currentTarget.value })}
                  onKeyDown={(event) => event.key === "Enter" && !event.isComposing && props.onSave()}
                />
              )}
              <SaveState hearing={hearing} onSave={props.onSave} />
              <button class="primary finish" aria-busy={hearing.saving.isPending} onClick={props.onSave}>
                {props.saveText} <kbd>Enter</kbd>
              </button>
            </>
          )}
          <div class="tools">
            {tools.map((tool) => (
              <ShortcutButton key={tool.key} of={tool} />
            ))}
          </div>
        </aside>
      </main>
      <Toast message={hearing.message} />
      {dialog === "cite" && (
        <CiteDialog hearing={hearing} inQuestion={props.inQuestion} onCite={(rule) => cite({ rule })} />
      )}
      {dialog === "send" && <SendBackDialog hearing={hearing} />}
      {dialog === "guidelines" && <GuidelinesDialog project={project} onClose={close} />}
      {dialog === "help" && (
        <KeyHelp shortcuts={mayDecide ? [save, ...noting, ...tools] : tools} hint={props.help} onClose={close} />
      )}
    </div>
  );
}
