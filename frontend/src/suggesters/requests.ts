import { api, call, inProject } from "../api/client";
import { apiQuery } from "../api/queries";
import { queryClient, refresh } from "../api/queryClient";
import type { Project, Schemas, Suggester } from "../api/types";

const LIST = "/api/projects/{project_id}/suggesters/";
const ONE = "/api/projects/{project_id}/suggesters/{suggester_id}/";
const READING = "/api/projects/{project_id}/suggesters/{suggester_id}/reading/";
const BUSY_POLL_MS = 1500;
/** Suggesters also start by themselves, when annotators are handed pages. */
const IDLE_POLL_MS = 10_000;

export interface SuggesterProps {
  project: Project;
  suggester: Suggester;
}

export interface SuggesterDialogProps extends SuggesterProps {
  onClose: () => void;
}

export const inSuggester = ({ project, suggester }: SuggesterProps) => ({
  params: { path: { project_id: project.id, suggester_id: suggester.id } },
});

export const suggestersQuery = (project: Project) =>
  apiQuery(LIST, {
    ...inProject(project.id),
    pollMs: ({ suggesters }) => (suggesters.some(({ job }) => job) ? BUSY_POLL_MS : IDLE_POLL_MS),
  });

/** Resolves once the list shows the outcome. It is loaded after a refusal too, since another tab may be the cause. */
export async function change<T>(request: Promise<T>): Promise<T> {
  try {
    const reply = await request;
    await queryClient.refetchQueries({ queryKey: [LIST] });
    return reply;
  } finally {
    refresh();
  }
}

export const addSuggester = (project: Project, body: Schemas["NewSuggesterRequest"]): Promise<Suggester> =>
  change(call(api.POST(LIST, { ...inProject(project.id), body })));

export const changeSuggester = (of: SuggesterProps, body: Schemas["PatchedSuggesterChangesRequest"]) =>
  change(call(api.PATCH(ONE, { ...inSuggester(of), body })));

export const removeSuggester = (of: SuggesterProps) => change(call(api.DELETE(ONE, inSuggester(of))));

export const readPages = (of: SuggesterProps, body: Schemas["PagesToReadRequest"]) =>
  change(call(api.POST(READING, { ...inSuggester(of), body })));

export const stopReading = (of: SuggesterProps) => change(call(api.DELETE(READING, inSuggester(of))));

export const orderSuggesters = (project: Project, suggesters: number[]) =>
  change(
    call(api.PUT("/api/projects/{project_id}/suggesters/order/", { ...inProject(project.id), body: { suggesters } })),
  );

export const changePlan = (project: Project, body: Schemas["PatchedSuggestionPlanChangesRequest"]) =>
  change(call(api.PATCH("/api/projects/{project_id}/suggesters/plan/", { ...inProject(project.id), body })));
