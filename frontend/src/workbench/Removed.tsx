import type { VNode } from "preact";
import { useSignedIn } from "../account/session";
import { at } from "../paths";
import { Empty } from "../ui/states";
import { useChanges } from "./observable";

/** The server does not say which, since it tells an outsider nothing of a project. */
export function Removed({ project }: { project: number }): VNode {
  const { outbox } = useSignedIn();
  useChanges(outbox);
  return (
    <Empty title="You are no longer in this project">
      <p>You have been removed from it, or it does not exist. Ask its admin.</p>
      {outbox.entries.some((entry) => entry.project === project) && (
        <p>Your unsent work is kept in this browser. It will be saved when you open the project as a member again.</p>
      )}
      <a href={at("")}>Back to my work</a>
    </Empty>
  );
}
