import { useMutation } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { refreshProject } from "../../../api/queries";
import type { Schemas } from "../../../api/types";
import { Field } from "../../../ui/forms";
import { Problem } from "../../../ui/states";
import type { Requests } from "./requests";

/** What attributes and relation labels have in common. */
type Definition = Schemas["RelationLabelInfo"];

interface Props<Row extends Definition> {
  title: string;
  noun: string;
  addLabel: string;
  whenEmpty: string;
  rows: Row[];
  valuesOf?: (row: Row) => string;
  requestsFor: (id: number) => Requests;
  onEdit: (row: Row | "new") => void;
}

function DefinitionRow<Row extends Definition>({ row, ...props }: Props<Row> & { row: Row }): VNode {
  const action = useMutation({ mutationFn: (request: () => Promise<unknown>) => request(), onSuccess: refreshProject });
  const { change, remove } = props.requestsFor(row.id);
  const button = (does: string, onClick: () => void): VNode => (
    <button class="link" aria-label={`${does} ${row.name}`} onClick={(event) => event.detail < 2 && onClick()}>
      {does}
    </button>
  );
  return (
    <li>
      <span dir="auto">
        <b>{row.name}</b> {row.archived && <span class="tag">archived</span>}
      </span>
      <span class="stack" dir="auto">
        {props.valuesOf && <span>{props.valuesOf(row)}</span>}
        {row.description && <small>{row.description}</small>}
      </span>
      <span class="row">
        {button("Edit", () => props.onEdit(row))}
        {button(row.archived ? "Restore" : "Archive", () => action.mutate(() => change({ archived: !row.archived })))}
        {button("Delete", () => confirm(`Delete the ${props.noun} ${row.name}?`) && action.mutate(remove))}
      </span>
      {action.error && <Problem message={action.error.message} />}
    </li>
  );
}

export function Definitions<Row extends Definition>(props: Props<Row>): VNode {
  return (
    <section class="stack" aria-label={props.title}>
      <div class="row spread">
        <h3>{props.title}</h3>
        <button onClick={() => props.onEdit("new")}>{props.addLabel}</button>
      </div>
      {props.rows.length ? (
        <ul class="definitions">
          {props.rows.map((row) => (
            <DefinitionRow key={row.id} {...props} row={row} />
          ))}
        </ul>
      ) : (
        <p class="muted">{props.whenEmpty}</p>
      )}
    </section>
  );
}

export function DefinitionFields({ of, hint }: { of: Definition | undefined; hint: string }): VNode {
  return (
    <>
      <Field label="Name" hint={of ? "A new name shows in every answer that uses it." : hint}>
        <input name="name" required maxLength={40} autocomplete="off" dir="auto" defaultValue={of?.name} />
      </Field>
      <Field label="Description" hint="It is shown in the guidelines.">
        <input name="description" maxLength={200} autocomplete="off" dir="auto" defaultValue={of?.description} />
      </Field>
    </>
  );
}
