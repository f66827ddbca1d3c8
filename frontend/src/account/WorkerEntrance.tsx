import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, call } from "../api/client";
import { problemOf } from "../api/errors";
import { apiQuery } from "../api/queries";
import type { Account } from "../api/types";
import { plural } from "../format";
import { siteUrl } from "../paths";
import { Field, Form, type FormValues } from "../ui/forms";
import { Loading, QueryProblem } from "../ui/states";
import { CardPage } from "./CardPage";
import { storedEntry, storeEntry } from "./workerKeys";

/** Prolific’s, Mechanical Turk’s and our own. */
const ID_PARAMETERS = ["PROLIFIC_PID", "workerId", "worker"];

/** A placeholder that the platform did not fill in, such as {{%PROLIFIC_PID%}}, is no id. */
function idInAddress(query: URLSearchParams): string | undefined {
  return ID_PARAMETERS.map((name) => query.get(name)?.trim()).find((id) => id && !/[{}]/.test(id));
}

/** Where a paid crowd’s link leads. */
export function WorkerEntrance({ token, user }: { token: string; user: Account | null }): VNode {
  const params = { path: { token } };
  const found = useQuery(apiQuery("/api/crowd/{token}/", { params }));
  const [earlier] = useState(() => storedEntry(token));
  const query = new URLSearchParams(location.search);
  const linkedId = idInAddress(query);
  const offer = found.data;
  // They may come back even when the link is full or closed.
  const isReturning = earlier !== undefined && (linkedId ?? earlier.worker_id) === earlier.worker_id;
  if (!offer && !(isReturning && problemOf(found))) {
    return <CardPage title="Paid work">{problemOf(found) ? <QueryProblem of={found} /> : <Loading />}</CardPage>;
  }
  async function enter({ text }: FormValues): Promise<void> {
    const body = storeEntry(token, text("worker_id").trim());
    const { project } = await call(api.POST("/api/crowd/{token}/", { params, body }));
    location.replace(siteUrl(`projects/${project}/label`));
  }
  return (
    <CardPage title={offer?.project_name ?? "Welcome back"}>
      {offer && (
        <p class="muted">
          You will read the instructions, and then give {plural(offer.quota, "answer")}. After that you get your
          completion code. You need no password, but please stay in this browser.
        </p>
      )}
      {user && !earlier && (
        <p class="notice warning">This makes a new account, and signs {user.username} out of this browser.</p>
      )}
      {query.get("assignmentId") === "ASSIGNMENT_ID_NOT_AVAILABLE" ? (
        <p class="notice">This is a preview. Accept the task on Mechanical Turk, and then open its link again.</p>
      ) : (
        <Form submit={isReturning ? "Go on" : "Begin"} onSubmit={enter}>
          <Field label="Your worker id" hint="Only the project’s admins see it.">
            <input
              name="worker_id"
              required
              maxLength={255}
              autocapitalize="none"
              autocomplete="off"
              readOnly={linkedId !== undefined}
              defaultValue={linkedId ?? earlier?.worker_id}
            />
          </Field>
        </Form>
      )}
    </CardPage>
  );
}
