import { useQuery } from "@tanstack/preact-query";
import type { ComponentChildren, VNode } from "preact";
import { count } from "../../../format";
import { Loaded } from "../../../ui/states";
import type { Entity } from "./requests";
import { wordingsQuery } from "./SplitDialog";

const WORDINGS_SHOWN = 15;

function Wordings({ project, entity }: { project: number; entity: Entity }): VNode {
  const found = useQuery(wordingsQuery(project, entity));
  return (
    <Loaded from={found}>
      {(wordings) => (
        <ul class="row entity-wordings">
          {wordings.slice(0, WORDINGS_SHOWN).map(({ words, mentions }) => (
            <li key={words}>
              <bdi>{words}</bdi> <small>{count(mentions)}</small>
            </li>
          ))}
          {wordings.length > WORDINGS_SHOWN && (
            <li class="muted">and {count(wordings.length - WORDINGS_SHOWN)} more</li>
          )}
          {!wordings.length && <li class="muted">None yet</li>}
        </ul>
      )}
    </Loaded>
  );
}

/** Only a web address becomes a link, since an id is someone's text. */
const OutsideId = ({ id }: { id: string }): VNode =>
  /^https?:\/\//.test(id) ? (
    <a href={id} target="_blank" rel="noreferrer">
      {id}
    </a>
  ) : (
    <span>{id}</span>
  );

function Fact({ name, children }: { name: string; children: ComponentChildren }): VNode {
  return (
    <>
      <dt>{name}</dt>
      <dd dir="auto">{children}</dd>
    </>
  );
}

interface Props {
  project: number;
  entity: Entity;
  blind: boolean;
  /** Its actions. */
  children: ComponentChildren;
}

export function EntityCard({ project, entity, blind, children }: Props): VNode {
  const { name, type, note, aliases, unshared_aliases, outside_ids, link, shared } = entity;
  return (
    <section class="card entity-card" aria-label="Entity">
      <h2>
        <bdi>{name}</bdi> {type && <span class="tag">{type}</span>}
      </h2>
      {note && (
        <p class="entity-note" dir="auto">
          {note}
        </p>
      )}
      <dl>
        {aliases.length > 0 && <Fact name="Aliases">{aliases.join(" · ")}</Fact>}
        {unshared_aliases.length > 0 && <Fact name="Unshared aliases">{unshared_aliases.join(" · ")}</Fact>}
        {outside_ids.length > 0 && (
          <Fact name="Outside ids">
            <span class="stack">
              {outside_ids.map((id) => (
                <OutsideId key={id} id={id} />
              ))}
            </span>
          </Fact>
        )}
        {!blind && (
          <Fact name="Mentions">
            <Wordings project={project} entity={entity} />
          </Fact>
        )}
        <Fact name="Offered to">{shared ? "Every annotator" : "Only those who made it"}</Fact>
        <Fact name="Link in files">
          <code>{link}</code>
        </Fact>
      </dl>
      {children}
    </section>
  );
}
