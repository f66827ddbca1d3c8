import { useLocation } from "preact-iso";

export type UrlParams = Record<string, string>;

/** A screen’s filters are kept in its address, so that Back and reload restore them. An empty value is dropped. */
export function useUrlParams(): [UrlParams, (changes: UrlParams) => void] {
  const { path, query, route } = useLocation();
  function change(changes: UrlParams): void {
    const kept = Object.entries({ ...query, ...changes }).filter(([, value]) => value);
    route(`${path}?${new URLSearchParams(kept)}`, true);
  }
  return [query, change];
}
