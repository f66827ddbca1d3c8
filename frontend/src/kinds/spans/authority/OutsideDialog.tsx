import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { apiQuery } from "../../../api/queries";
import { ONLY_WHEN_ASKED } from "../../../api/queryClient";
import type { Schemas } from "../../../api/types";
import { Dialog } from "../../../ui/Dialog";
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

function Service({ listed, q, ...props }: EntityDialogProps & { listed: Result; q: string }): VNode {
  const [type, setType] = useState("");
  const params = { path: { project_id: props.project }, query: { q, type, service: listed.service } };
  const found = useQuery({ ...apiQuery(ROUTE, { params }), meta: ONLY_WHEN_ASKED });
  return (
    <>
      {Boolean(listed.types?.length) && (
        <div class="row">
          <select aria-label="Type" value={type} onChange={(event) => setType(event.currentTarget.value)}>
            <option value="">Of any type</option>
            {listed.types?.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </select>
        </div>
      )}
      <Loaded from={found}>{([result]) => result && <Candidates {...props} result={result} />}</Loaded>
    </>
  );
}

export function OutsideDialog(props: EntityDialogProps): VNode {
  const [q, setQ] = useState(props.entity.name);
  const [place, setPlace] = useState(0);
  const services = useQuery(apiQuery(ROUTE, { params: { path: { project_id: props.project } } }));
  return (
    <Dialog title={`Look up ${props.entity.name}`} onClose={props.onClose}>
      <Loaded from={services}>
        {(all) => {
          const listed = all[place];
          if (!listed) {
            return (
              <p>
                This site calls no outside list. Whoever runs it can name Wikidata, GND, VIAF or a library’s own list in
                the setting <code>SCANSION_RECONCILIATION_SERVICES</code>. You can still type an id under Edit.
              </p>
            );
          }
          return (
            <>
              <div class="row">
                <SearchBox name="Name to look up" words={q} onChange={setQ} />
                <select aria-label="List" value={place} onChange={(event) => setPlace(+event.currentTarget.value)}>
                  {all.map(({ service, name }) => (
                    <option key={service} value={service}>
                      {name}
                    </option>
                  ))}
                </select>
              </div>
              <Service key={place} {...props} listed={listed} q={q} />
            </>
          );
        }}
      </Loaded>
    </Dialog>
  );
}
