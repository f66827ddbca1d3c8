import { keepPreviousData, useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { apiQuery } from "../../../api/queries";
import { SearchBox } from "../../../ui/SearchBox";
import { Loaded } from "../../../ui/states";
import { AUTHORITY, type Entity } from "./requests";

const OFFERED = 7;

interface Props {
  project: number;
  blind: boolean;
  /** Until something is typed, the entities with names like these words are offered. */
  words: string;
  except: Entity;
  chosen: Entity | undefined;
  onChoose: (entity: Entity) => void;
}

/** A search for one other entity. */
export function EntityChoice({ project, blind, words, except, chosen, onChoose }: Props): VNode {
  const [q, setQ] = useState("");
  const query = { words: q ? "" : words, q, blind, limit: OFFERED + 1 };
  const found = useQuery({
    ...apiQuery(`${AUTHORITY}guesses/`, { params: { path: { project_id: project }, query } }),
    placeholderData: keepPreviousData,
  });
  return (
    <div class="stack" role="radiogroup" aria-label="The other entity">
      <SearchBox name="Find the other entity" words="" onChange={setQ} />
      <Loaded from={found}>
        {(guesses) => {
          const offered: Entity[] = guesses.filter(({ id }) => id !== except.id).slice(0, OFFERED);
          if (chosen && !offered.some(({ id }) => id === chosen.id)) offered.unshift(chosen);
          if (!offered.length) return <p class="muted">{q ? "No other entity matches." : "Type part of its name."}</p>;
          return offered.map((entity) => (
            <label key={entity.id} class="choice">
              <input type="radio" name="other" checked={entity.id === chosen?.id} onChange={() => onChoose(entity)} />
              <span dir="auto">
                {entity.name} <small>{[entity.type, entity.note].filter(Boolean).join(" · ")}</small>
              </span>
            </label>
          ));
        }}
      </Loaded>
    </div>
  );
}
