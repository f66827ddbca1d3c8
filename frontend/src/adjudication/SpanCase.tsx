import type { VNode } from "preact";
import { useLocation } from "preact-iso";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Label, Span, Words } from "../api/types";
import { PageDoubts } from "../entities/Doubts";
import { plural } from "../format";
import { useView } from "../pages/PageStage";
import { Panes } from "../spans/Panes";
import { Sheet } from "../spans/sheet";
import { edgeKeys, Inspector, SpanLabels } from "../spans/SpanTools";
import { useChanges } from "../workbench/observable";
import { CaseFrame } from "./CaseFrame";
import { type CaseProps, useHearing } from "./hearing";
import { Judge } from "./judge";
import { NO_SPAN, VersionRows } from "./VersionRows";
import { labelsToGive, versionsOf } from "./versions";

const HELP =
  "A digit takes that person’s version, and 0 takes no span; then the next dispute comes. Cite a rule before you take one. " +
  "The text above shows the gold so far, and can be edited as in the workbench.";

export function SpanCase({ words, ...props }: CaseProps & { words: Words }): VNode {
  const hearing = useHearing(props);
  const { project, matter, mayDecide, say } = hearing;
  const { query } = useLocation();
  const [judge] = useState(() => {
    const made = new Judge(new Sheet(matter.page.text, words), matter, hearing.ruling);
    made.seek(project.labels.find(({ name }) => name === query.label)?.id, query.kind);
    return made;
  });
  useChanges(judge);
  useLayoutEffect(() => {
    if (judge.edited) hearing.change({ spans: judge.spans(), taken: judge.taken });
    // eslint-disable-next-line react-hooks/exhaustive-deps -- it is kept when the marks change, and only then
  }, [judge.marks]);
  const view = useView(matter.page, () => undefined);
  const versions = versionsOf(matter);
  const labels = labelsToGive(project.labels);
  const { undecided } = judge;
  const options = (): Span[][] => judge.disputes[judge.place]?.options ?? [];
  const choose = (label: Label, also = false): void => judge.apply(label, project.labels, also);

  function save(): void {
    const [first] = judge.undecided;
    if (first === undefined) return hearing.save(judge.spans());
    judge.turnTo(first);
    say("Decide every dispute first.");
  }
  const remove = { key: "Delete", does: "Delete", run: () => judge.remove() };
  const edges = edgeKeys(judge, project.labels);
  const taking = [...versions, NO_SPAN].map(({ key, name }, index) => ({
    key,
    does: name,
    run: () => judge.take(options()[index] ?? []),
  }));
  const stepping = [
    { key: "j", does: "Next dispute", run: () => judge.turnTo(judge.place + 1) },
    { key: "k", does: "One before", run: () => judge.turnTo(judge.place - 1) },
  ];
  const undo = { key: "u", does: "Undo", run: () => judge.undo() };
  const disputed = judge.disputes.length > 0;

  return (
    <CaseFrame
      hearing={hearing}
      place={judge.place}
      inQuestion={options().flatMap((option) => option.map(({ label }) => label))}
      deciding={[
        ...(disputed ? taking : []),
        ...labels.map((label) => ({
          key: label.key,
          does: label.name,
          run: (shift?: boolean) => choose(label, shift),
        })),
        ...edges,
        remove,
        { ...remove, key: "Backspace" },
        { key: "y", does: "Redo", run: () => judge.redo() },
      ]}
      looking={[...(disputed ? stepping : []), ...(mayDecide ? [undo] : []), view.keys.zoom]}
      help={HELP}
      saveText={
        undecided.length ? `${undecided.length} still to decide` : `Save ${plural(judge.marks.length, "span")} as gold`
      }
      onSave={save}
      rail={
        mayDecide ? (
          <>
            <SpanLabels labels={labels} editor={judge} onChoose={choose} />
            <PageDoubts project={project} page={matter.page.id} editor={judge} />
            {judge.active && <Inspector editor={judge} labels={project.labels} actions={[remove]} edges={edges} />}
          </>
        ) : (
          <p class="labels muted">Only admins decide. The text shows what is agreed or settled.</p>
        )
      }
    >
      <div class="court">
        <div class={mayDecide ? "span-panes" : "span-panes read-only"}>
          <Panes page={matter.page} words={words} editor={judge} labels={project.labels} zoomed={view.zoomed} />
        </div>
        {disputed && (
          <VersionRows
            judge={judge}
            versions={versions}
            proposer={matter.gold ? "the gold" : "the majority"}
            noted={matter.versions.map(({ spans }) => spans)}
            labels={project.labels}
            mayDecide={mayDecide}
          />
        )}
      </div>
    </CaseFrame>
  );
}
