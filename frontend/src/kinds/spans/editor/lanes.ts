import type { Label } from "../../../api/types";
import { capital } from "../../../format";
import { attributesInWords, type Entities, entityName, NO_ENTITIES, shortened } from "./details/wording";
import { type Extent, indexAt, overlap, shortestFirst } from "./pageText";
import type { Mark } from "./spanEditor";

/** The part of a span that lies in one block, and the lane that it is drawn in. */
export interface Piece extends Extent {
  mark: Mark;
  name: string;
  /** What follows the label: its entity's name, and a sign each for attributes and relations. */
  details: string;
  /** All that there is to say of it, for a tooltip. */
  about: string;
  colour: string;
  lane: number;
  first: boolean;
  last: boolean;
}

export interface Drawing {
  entities: Piece[];
  regions: Piece[];
}

const LONGEST_NAME = 24;
/** A caption's letters are about this wide, beside those of the text. */
const SMALL_PRINT = 0.75;

function detailsInShort(mark: Mark, entities: Entities): string {
  let details = mark.link ? ` ${shortened(entityName(mark.link, entities), LONGEST_NAME)}` : "";
  if (attributesInWords(mark).length) details += " ◆";
  if (mark.relations?.length) details += " →";
  return details;
}

function tooltipOf(mark: Mark, entities: Entities, pendingName: string): string {
  const entity = entities.get(mark.link ?? "");
  const relations = (mark.relations ?? []).map(({ label }) => `${label} →`);
  const lines = [entity?.name, entity?.note, ...attributesInWords(mark), ...relations, mark.note];
  const origin = mark.suggestedBy ? `${pendingName}. From: ${mark.suggestedBy}` : pendingName;
  return [mark.suggested && capital(origin), ...lines].filter(Boolean).join("\n");
}

function freeLane(taken: Extent[][], room: Extent): number {
  let lane = taken.findIndex((others) => !others.some((other) => overlap(other, room)));
  if (lane < 0) {
    lane = taken.length;
    taken.push([]);
  }
  taken[lane]!.push(room);
  return lane;
}

/** Shorter spans lie nearer their words. A region keeps one lane of the margin down the page. */
export function drawings(
  blocks: Extent[],
  marks: Mark[],
  labels: Label[],
  entities = NO_ENTITIES,
  pendingName = "",
): Drawing[] {
  const byId = new Map(labels.map((label) => [label.id, label]));
  const drawn = blocks.map((): Drawing => ({ entities: [], regions: [] }));
  const takenInBlock = blocks.map((): Extent[][] => []);
  const takenInMargin: Extent[][] = [];
  for (const mark of marks.toSorted(shortestFirst)) {
    const given = byId.get(mark.label);
    const { name = "?", colour = "grey", region = false } = byId.get(given?.merged_into ?? mark.label) ?? {};
    const marginLane = region ? freeLane(takenInMargin, mark) : 0;
    const caption = name + (mark.unsure ? " ?" : "") + (mark.note ? " ✎" : "") + (mark.text_changed ? " ≠" : "");
    const words = {
      name: caption,
      details: detailsInShort(mark, entities),
      about: tooltipOf(mark, entities, pendingName),
    };
    const width = caption.length + 1 + Math.ceil(words.details.length * SMALL_PRINT);
    for (let index = indexAt(blocks, mark.start); blocks[index] && blocks[index]!.start < mark.end; index++) {
      const block = blocks[index]!;
      const start = Math.max(mark.start, block.start);
      const end = Math.min(mark.end, block.end);
      const piece = { start, end, mark, ...words, colour, first: start === mark.start, last: end === mark.end };
      // A name may be wider than its word, and needs the room too.
      const room = { start, end: Math.max(end, start + width) };
      if (region) drawn[index]!.regions.push({ ...piece, lane: marginLane });
      else if (start < end) drawn[index]!.entities.push({ ...piece, lane: freeLane(takenInBlock[index]!, room) });
    }
  }
  return drawn;
}
