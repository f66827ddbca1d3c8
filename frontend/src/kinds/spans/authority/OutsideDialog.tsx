import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { apiQuery } from "../../../api/queries";
import { ONLY_WHEN_ASKED } from "../../../api/queryClient";
import type { Schemas } from "../../../api/types";
import { Dialog } from "../../../ui/Dialog";
import { focusFirstInput } from "../../../ui/focus";
import { ActionButton } from "../../../ui/forms";
import { SearchBox } from "../../../ui/SearchBox";
import { Loaded, Problem } from "../../../ui/states";
import type { EntityDialogProps } from "./MergeDialog";
import { AUTHORITY, editEntity } from "./requests";

type Result = Schemas["OutsideResult"];

const ROUTE = `${AUTHORITY}outside/` as const;

function Candidates({ result, ...props }: EntityDialogProps & { result: Result }): VNode {
  const { project, entity, onDone } = props;
  const take = (id: string): Promise<void> =>
    editEntity(project, entity, { outside_ids: [...entity.outside_ids, id] }).then(onDone);
  if (result.error) return <Problem message={result.error} />;
  if (!result.candidates?.length) return <p class="muted">Nothing was found.</p>;
  return (
    <ul class="outside-candidates">
      {result.candidates.map(({ outside_id, name, description, types, url }) => (
        <li key={outside_id}>
          <span class="stack" dir="auto">
            {url ? (
              <a href={url} target="_blank" rel="noreferrer">
                {name}
              </a>
            ) : (
              name
            )}
            <small>{[description, types.join(", ")].filter(Boolean).join(" · ")}</small>
          </span>
          {entity.outside_ids.includes(outside_id) ? (
            <small>✓ It has this id</small>
          ) : (
            <ActionButton onClick={() => take(outside_id)}>Take this id</ActionButton>
          )}
        </li>
      ))}
    </ul>
  );
}

function Search({ services, ...props }: EntityDialogProps & { services: Result[] }): VNode {
  const [query, setQuery] = useState({ q: props.entity.name, service: 0, type: "" });
  const params = { path: { project_id: props.project }, query };
  const found = useQuery({ ...apiQuery(ROUTE, { params }), meta: ONLY_WHEN_ASKED });
  const types = services[query.service]?.types ?? [];
  return (
    <>
      <div class="row" ref={focusFirstInput}>
        <SearchBox name="Name to look up" words={query.q} onChange={(q) => setQuery({ ...query, q })} />
        <select
          aria-label="List"
          value={query.service}
          onChange={(event) => setQuery({ ...query, service: Number(event.currentTarget.value), type: "" })}
        >
          {services.map(({ service, name }) => (
            <option key={service} value={service}>
              {name}
            </option>
          ))}
        </select>
        {types.length > 0 && (
          <select
            aria-label="Type"
            value={query.type}
            onChange={(event) => setQuery({ ...query, type: event.currentTarget.value })}
          >
            <option value="">Of any type</option>
            {types.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </select>
        )}
      </div>
      <Loaded from={found}>{([result]) => result && <Candidates {...props} result={result} />}</Loaded>
    </>
  );
}

export function OutsideDialog(props: EntityDialogProps): VNode {
  const listing = useQuery(apiQuery(ROUTE, { params: { path: { project_id: props.project } } }));
  return (
    <Dialog title={`Look up ${props.entity.name}`} onClose={props.onClose}>
      <Loaded from={listing}>
        {(services) =>
          services.length ? (
            <Search {...props} services={services} />
          ) : (
            <p>
              This site calls no outside list. Whoever runs it can name Wikidata, GND, VIAF or a library’s own list in
              the setting <code>SCANSION_RECONCILIATION_SERVICES</code>. You can still type an id under Edit.
            </p>
          )
        }
      </Loaded>
    </Dialog>
  );
}
