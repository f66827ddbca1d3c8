import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { api, call } from "../api/client";
import { apiQuery } from "../api/queries";
import type { PersonProgress } from "../api/types";
import { count, plural } from "../format";
import { Dialog } from "../ui/Dialog";
import { Form, type FormValues } from "../ui/forms";
import { Loaded } from "../ui/states";
import { PeopleChoice } from "./PeopleChoice";

interface Props {
  project: number;
  batch: number;
  person: PersonProgress;
  onDone: (outcome: string) => void;
  onClose: () => void;
}

/** Anyone may be chosen, but only the batch's other people are ticked. */
export function Reassign({ project, batch, person, onDone, onClose }: Props): VNode {
  const inBatch = useQuery(
    apiQuery("/api/projects/{project_id}/dashboard/", { params: { path: { project_id: project }, query: { batch } } }),
  );
  async function reassign({ numbers }: FormValues): Promise<void> {
    const params = { path: { project_id: project, batch_id: batch } };
    const body = { away_from: [person.member], to: numbers("people") };
    if (!body.to.length) throw new Error("Tick at least one person.");
    const { moved, kept, checks_dropped } = await call(
      api.POST("/api/projects/{project_id}/batches/{batch_id}/reassign/", { params, body }),
    );
    const sentences = [`${plural(moved, "page")} moved.`];
    if (kept) sentences.push(`${count(kept)} could not be, since those chosen already have them.`);
    if (checks_dropped) sentences.push(`Known answers mixed into their work are dropped: ${count(checks_dropped)}.`);
    onDone(sentences.join(" "));
  }
  return (
    <Dialog title={`Reassign what ${person.name} has left`} onClose={onClose}>
      <Loaded from={inBatch}>
        {(people) => (
          <Form submit={`Share out ${plural(person.headway.left, "page")}`} onSubmit={reassign}>
            <PeopleChoice
              project={project}
              legend="Among"
              chosen={({ id }) => id !== person.member && people.some(({ member }) => member === id)}
            />
            <small>
              Those with least to do get most. Finished work keeps its author, and nobody gets a page twice.
            </small>
          </Form>
        )}
      </Loaded>
    </Dialog>
  );
}
