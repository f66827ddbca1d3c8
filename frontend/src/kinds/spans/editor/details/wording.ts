/** A span's details in words. */
import type { Relation, Schemas, Span } from "../../../../api/types";
import type { Extent, PageText } from "../pageText";

export type Entity = Pick<Schemas["EntityInfo"], "link" | "name" | "type" | "note">;

/** By link. One that is not here has yet to be loaded. */
export type Entities = ReadonlyMap<string, Entity>;

export const NO_ENTITIES: Entities = new Map();

export function shortened(words: string, most: number): string {
  const letters = [...words.replace(/\s+/g, " ")];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : letters.join("");
}

export const quoted = (pageText: PageText, extent: Extent): string => `“${shortened(pageText.slice(extent), 32)}”`;

export const entityName = (link: string, entities: Entities): string => entities.get(link)?.name ?? "…";

/** A flag is only its name. */
export function attributesInWords({ attributes = {} }: Pick<Span, "attributes">): string[] {
  const values = Object.entries(attributes).filter(([, value]) => value);
  return values.map(([name, value]) => (value === true ? name : `${name}: ${value}`));
}

export const relationInWords = ({ label, to }: Relation, pageText: PageText): string =>
  `${label} → ${quoted(pageText, to)}`;
