import type { VNode } from "preact";
import { useLocation } from "preact-iso";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { answerRowsOf, withoutDigitKey } from "../../../adjudication/answerRows";
import { CaseFrame } from "../../../adjudication/CaseFrame";
import { type AdjudicationProps, useAdjudication } from "../../../adjudication/useAdjudication";
import type { Label, Span, Words } from "../../../api/types";
import { plural } from "../../../format";
import { useView } from "../../../pages/PageViewer";
import { ChangedSpans } from "../editor/ChangedSpans";
import { PartNotice } from "../editor/Dimming";
import { type DetailDialogs, useDetailDialogs } from "../editor/details/loading";
import { useDetails } from "../editor/details/useDetails";
import { PageText } from "../editor/pageText";
import { Panes } from "../editor/Panes";
import { edgeKeys, Inspector, SpanLabels } from "../editor/SpanTools";
import { useWords, wordsOf } from "../../../pages/words";
import { WordsPending } from "../../../pages/WordsPending";
import { LikelyErrorsOnPage } from "../entities/LikelyErrors";
import { DisputePanel, NO_SPAN } from "./DisputePanel";
import { GoldEditor } from "./goldEditor";
import { LooseRelations } from "./LooseRelations";

const HELP =
  "Press a person’s digit to take their answer, or 0 for no span. The next dispute then comes up, so cite a rule first. " +
  "The text above shows the gold so far. You can edit it as in the workbench.";

export function SpanAdjudication(props: AdjudicationProps): VNode {
  const { page, next } = props.caseInfo;
  const { words, query } = useWords(page);
  const { dialogs, pending } = useDetailDialogs(props.project);
  useEffect(() => {
    // An item's id is its page's. If this fails, or the page has been corrected, its words are asked for when it comes up.
    if (next) wordsOf({ id: next, text_version: 0 }).catch(() => undefined);
  }, [next]);
  if (words && !pending) return <SpanCase {...props} words={words} dialogs={dialogs} />;
  return <main class="workbench">{pending ?? <WordsPending query={query} />}</main>;
}

interface CaseProps extends AdjudicationProps {
  words: Words;
  dialogs: DetailDialogs | undefined;
}

function SpanCase({ words, dialogs, ...props }: CaseProps): VNode {
  const adjudication = useAdjudication(props);
  const { project, caseInfo, mayDecide, showMessage } = adjudication;
  const { query } = useLocation();
  const [editor] = useState(() => {
    const pageText = new PageText(caseInfo.page.text, words, caseInfo.part_ranges);
    const made = new GoldEditor(pageText, caseInfo, adjudication.decision);
    made.seek(project.labels.find(({ name }) => name === query.label)?.id, query.kind);
    return made;
  });

  useLayoutEffect(() => {
    if (editor.edited) adjudication.change({ spans: editor.spans(), taken: editor.taken.value });
    // eslint-disable-next-line react-hooks/exhaustive-deps -- the decision is kept only when the marks change
  }, [editor.marks.value]);
  const otherLinks = caseInfo.disputes.flatMap(({ options }) => options.flat()).map(({ link }) => link);
  const details = useDetails({
    project,
    page: caseInfo.page,
    editor,
    dialogs,
    showMessage,
    otherLinks,
    editing: "gold",
  });
  const view = useView(caseInfo.page, () => undefined);
  const rows = answerRowsOf(caseInfo);
  const labels = project.labels.filter((label) => !label.archived).map(withoutDigitKey);
  const undecided = editor.undecided.value;
  const options = (): Span[][] => editor.disputes[editor.place.value]?.options ?? [];
  const choose = (label: Label, also = false): void => editor.apply(label, project.labels, also);

  function save(): void {
    const [first] = editor.undecided.value;
    if (details.mustWait()) return;
    if (first !== undefined) {
      editor.turnTo(first);
      showMessage("Decide every dispute first.");
    } else if (editor.looseRelations.value.length) {
      showMessage("A relation has no target in the gold. Mark its target, or press Shift and Delete to leave it out.");
    } else adjudication.save(editor.confirmedSpans());
  }
  const loose = editor.looseRelations.value;
  const leaveOut = { key: "Shift+Delete", does: "Leave out", run: () => editor.dropLooseRelations() };
  const remove = {
    key: "Delete",
    does: "Delete",
    run: (shift?: boolean) => (shift && loose.length ? leaveOut.run() : editor.remove()),
  };
  const edges = edgeKeys(editor, project.labels);
  const taking = [...rows, NO_SPAN].map(({ key, name }, index) => ({
    key,
    does: name,
    run: () => editor.take(options()[index] ?? []),
  }));
  const stepping = [
    { key: "j", does: "Next dispute", run: () => editor.turnTo(editor.place.value + 1) },
    { key: "k", does: "One before", run: () => editor.turnTo(editor.place.value - 1) },
  ];
  const undo = { key: "u", does: "Undo", run: () => editor.undo() };
  const disputed = editor.disputes.length > 0;

  return (
    <CaseFrame
      adjudication={adjudication}
      place={editor.place.value}
      labelsInDispute={options().flatMap((option) => option.map(({ label }) => label))}
      decidingKeys={[
        ...(disputed ? taking : []),
        ...labels.map((label) => ({
          key: label.key,
          does: label.name,
          run: (shift?: boolean) => choose(label, shift),
        })),
        ...edges,
        ...details.keys,
        remove,
        { ...remove, key: "Backspace" },
        { key: "y", does: "Redo", run: () => editor.redo() },
      ]}
      viewKeys={[...(disputed ? stepping : []), ...(mayDecide ? [undo] : []), view.keys.zoom]}
      listedKeys={details.keys}
      help={HELP + details.help}
      saveText={
        undecided.length
          ? `${undecided.length} still to decide`
          : `Save ${plural(editor.made.value.length, "span")} as gold`
      }
      onSave={save}
      sidePanel={
        mayDecide ? (
          <>
            <ChangedSpans editor={editor} how="Have a look, then save the gold." />
            <LooseRelations editor={editor} leaveOut={leaveOut} />
            <SpanLabels labels={labels} editor={editor} onChoose={choose} />
            <PartNotice editor={editor} />
            <LikelyErrorsOnPage project={project} page={caseInfo.page.id} editor={editor} />
            {editor.active.value && (
              <Inspector editor={editor} labels={project.labels} details={details} actions={[remove]} edges={edges} />
            )}
          </>
        ) : (
          <p class="labels muted">Only admins decide. The text shows what is agreed or settled.</p>
        )
      }
    >
      <div class="stacked-panes">
        <div class={mayDecide ? "span-panes" : "span-panes read-only"}>
          <Panes
            page={caseInfo.page}
            words={words}
            editor={editor}
            labels={project.labels}
            entities={details.entities}
            source={details.source}
            zoomed={view.zoomed}
          />
          {details.tool}
        </div>
        {disputed && (
          <DisputePanel
            editor={editor}
            answers={rows}
            proposer={caseInfo.gold ? "the gold" : "the majority"}
            noted={caseInfo.versions.map(({ spans }) => spans)}
            labels={project.labels}
            entities={details.entities}
            mayDecide={mayDecide}
          />
        )}
      </div>
    </CaseFrame>
  );
}
