import { skipToken, useQuery } from "@tanstack/preact-query";
import { useCallback, useEffect, useState } from "preact/hooks";
import { api, call, inProject } from "../../../../api/client";
import { type Entities, type Entity, NO_ENTITIES } from "./wording";

/** The most that one request may ask for. Any more are asked for in the next. */
const LINKS_AT_ONCE = 2000;

async function lookUp(project: number, links: string[]): Promise<Entities> {
  const request = { ...inProject(project), body: { links } };
  const { entities, merged } = await call(api.POST("/api/projects/{project_id}/authority/links/", request));
  const byLink = new Map(entities.map((entity) => [entity.link, entity]));
  const mergedInto = new Map(merged.map(({ link, into }) => [link, into]));
  const unknown = (link: string): Entity => ({ link, name: "Unknown entity", type: "", note: "" });
  return new Map(links.map((link) => [link, byLink.get(mergedInto.get(link) ?? link) ?? unknown(link)]));
}

/** The entities of some links. It asks for each once, and asks nothing if there are none. `learn` saves it the asking. */
export function useEntities(
  project: number,
  links: (string | undefined)[],
): { entities: Entities; learn: (entity: Entity) => void } {
  const [entities, setEntities] = useState(NO_ENTITIES);
  const missing = [...new Set(links)].flatMap((link) => (link && !entities.has(link) ? link : []));
  const wanted = missing.sort().slice(0, LINKS_AT_ONCE);
  const { data } = useQuery({
    queryKey: ["entities of links", project, wanted],
    queryFn: wanted.length ? () => lookUp(project, wanted) : skipToken,
  });
  useEffect(() => {
    if (data) setEntities((known) => new Map([...known, ...data]));
  }, [data]);
  const learn = useCallback((entity: Entity) => setEntities((known) => new Map(known).set(entity.link, entity)), []);
  return { entities, learn };
}
