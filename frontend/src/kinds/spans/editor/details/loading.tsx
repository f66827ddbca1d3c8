import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import type { Project } from "../../../../api/types";
import { Loading, Problem } from "../../../../ui/states";
import type * as dialogs from "./dialogs";

export type DetailDialogs = typeof dialogs;

export const inUse = (definitions: { archived: boolean }[]): boolean => definitions.some(({ archived }) => !archived);

export const hasDetails = ({ links_spans, attributes, relation_labels }: Project): boolean =>
  links_spans || inUse(attributes) || inUse(relation_labels);

/**
 * The code of the dialogs, if the project needs it. The editor waits for it, and shows `pending` meanwhile: were it
 * loaded at the first key, a name that is typed at once would be taken for labels and commands.
 */
export function useDetailDialogs(project: Project): { dialogs?: DetailDialogs; pending?: VNode } {
  const needed = hasDetails(project);
  const { data, isError } = useQuery({
    queryKey: ["code of the dialogs for details"],
    queryFn: async () => ({ ...(await import("./dialogs")) }),
    enabled: needed,
    gcTime: Infinity,
    staleTime: "static",
  });
  if (data || !needed) return { dialogs: data };
  // A browser remembers that a module failed to load, so only a reload tries again.
  const failure = <Problem message="The editor could not be loaded." retry={() => location.reload()} />;
  return { pending: <div class="viewer">{isError ? failure : <Loading />}</div> };
}
