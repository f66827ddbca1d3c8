import type { VNode } from "preact";
import type { Project } from "../api/types";
import { Dialog } from "../ui/Dialog";
import { Empty, Loaded } from "../ui/states";
import { GuidelinesReader } from "./GuidelinesReader";
import { useGuidelines } from "./loading";
import { subjectsOf } from "./subjects";

export function GuidelinesDialog(props: { project: Project; onClose: () => void }): VNode {
  const { found, since } = useGuidelines(props.project);
  const hasDefinitions = subjectsOf(props.project).some(({ alwaysShown }) => alwaysShown);
  return (
    <Dialog title="Guidelines" onClose={props.onClose} aside>
      <Loaded from={found}>
        {(guidelines) =>
          guidelines.version || hasDefinitions ? (
            <GuidelinesReader guidelines={guidelines} scheme={props.project} since={since} focused />
          ) : (
            <Empty title="This project has no guidelines yet" />
          )
        }
      </Loaded>
    </Dialog>
  );
}
