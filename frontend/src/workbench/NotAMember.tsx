import type { VNode } from "preact";
import { useSignedIn } from "../account/session";
import { siteUrl } from "../paths";
import { Empty } from "../ui/states";

/** The server tells outsiders nothing, so being removed from a project looks the same as its not existing. */
export function NotAMember({ project }: { project: number }): VNode {
  const { outbox } = useSignedIn();

  return (
    <Empty title="You are no longer in this project">
      <p>You have been removed from it, or it does not exist. Ask its admin.</p>
      {outbox.entries.value.some((entry) => entry.project === project) && (
        <p>Your unsent work is kept in this browser. It will be saved when you open the project as a member again.</p>
      )}
      <a href={siteUrl("")}>Back to my work</a>
    </Empty>
  );
}
