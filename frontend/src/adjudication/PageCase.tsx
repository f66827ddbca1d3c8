import type { VNode } from "preact";
import { labelName } from "../format";
import { ItemStage } from "../judging/ItemStage";
import { useView } from "../pages/PageStage";
import { Key, useShortcuts } from "../ui/keys";
import { Labels } from "../workbench/Labels";
import { useNeighbours } from "../workbench/neighbours";
import { CaseFrame } from "./CaseFrame";
import { type CaseProps, useHearing } from "./hearing";
import { labelsToGive, versionsOf } from "./versions";

export function PageCase(props: CaseProps): VNode {
  const hearing = useHearing(props);
  const { project, matter, ruling, mayDecide, say } = hearing;
  const neighbours = useNeighbours(matter.page, say);
  const view = useView(neighbours.page ?? matter.page, neighbours.turn);
  const versions = versionsOf(matter);
  const labels = labelsToGive(project.labels);
  function choose(label: number | null): void {
    say("");
    hearing.change({ label });
  }
  const back = { key: "Escape", does: "Go back", run: view.zoomed ? view.unzoom : neighbours.comeBack };
  useShortcuts([view.keys.previous, view.keys.next, back]);
  return (
    <CaseFrame
      hearing={hearing}
      place={0}
      inQuestion={[ruling.label, ...versions.map(({ label }) => label)]}
      deciding={[
        ...versions.map(({ key, name, label }) => ({ key, does: name, run: () => choose(label) })),
        ...labels.map(({ key, name, id }) => ({ key, does: name, run: () => choose(id) })),
      ]}
      looking={[view.keys.zoom, view.keys.text]}
      help="A digit takes that person’s answer, and a label’s key gives another. The arrows turn to neighbouring pages."
      saveText={ruling.label ? `Save as ${labelName(ruling.label, project.labels)}` : "Save as gold"}
      onSave={() => (ruling.label ? hearing.save() : say("Take a version with its digit, or choose a label."))}
      rail={
        <>
          <section class="answers" aria-label="Answers">
            <h2>Answers</h2>
            {versions.map(({ key, name, label }, index) => (
              <button
                key={index}
                class="keyed"
                aria-pressed={label === ruling.label}
                inert={!mayDecide}
                onClick={() => choose(label)}
              >
                <Key name={key} /> <b>{labelName(label, project.labels)}</b> <small>{name}</small>
              </button>
            ))}
          </section>
          <Labels
            labels={mayDecide ? labels : []}
            project={project}
            chosen={ruling.label}
            disabled={false}
            onChoose={({ id }) => choose(id)}
          />
        </>
      }
    >
      <ItemStage candidate={matter.candidate} page={neighbours.page ?? matter.page} view={view}>
        {neighbours.page && (
          <p class="notice aside" role="status">
            Only looking at leaf {neighbours.page.leaf}. Esc goes back.
          </p>
        )}
      </ItemStage>
    </CaseFrame>
  );
}
