import type { VNode } from "preact";
import type { Project } from "../api/types";
import { Dialog } from "../ui/Dialog";
import { Empty, Loaded } from "../ui/states";
import { GuidelinesReader } from "./GuidelinesReader";
import { useGuidelines } from "./loading";

export function GuidelinesDialog(props: { project: Project; onClose: () => void }): VNode {
  const { found, since } = useGuidelines(props.project);
  return (
    <Dialog title="Guidelines" onClose={props.onClose} aside>
      <Loaded from={found}>
        {(guidelines) =>
          guidelines.version ? (
            <GuidelinesReader guidelines={guidelines} labels={props.project.labels} since={since} focused />
          ) : (
            <Empty title="This project has no guidelines yet" />
          )
        }
      </Loaded>
    </Dialog>
  );
}
