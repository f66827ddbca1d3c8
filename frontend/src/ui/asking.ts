import { useLocation } from "preact-iso";

type Asked = Record<string, string>;

/** What a screen is asked for lives in its address, so that Back returns to it. An empty value is dropped. */
export function useAsked(): [Asked, (changes: Asked) => void] {
  const { path, query, route } = useLocation();
  function ask(changes: Asked): void {
    const kept = Object.entries({ ...query, ...changes }).filter(([, value]) => value);
    route(`${path}?${new URLSearchParams(kept)}`, true);
  }
  return [query, ask];
}
