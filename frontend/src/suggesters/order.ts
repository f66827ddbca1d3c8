/** The ids with one of them moved a place up (−1) or down (1). At an end of the list, nothing moves. */
export function moved(ids: number[], id: number, by: 1 | -1): number[] {
  const from = ids.indexOf(id);
  const neighbour = ids[from + by];
  if (from < 0 || neighbour === undefined) return ids;
  return ids.with(from, neighbour).with(from + by, id);
}
