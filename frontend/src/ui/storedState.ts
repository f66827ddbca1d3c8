import { useState } from "preact/hooks";
import { storagePrefix, useSignedIn } from "../account/session";

/**
 * State that is kept in localStorage, for this user, until it is set to undefined.
 * `name` must not change while the component is mounted.
 */
export function useStoredState<T>(name: string): [T | undefined, (value: T | undefined) => void] {
  const key = `${storagePrefix(useSignedIn().user)}/${name}`;
  const [value, setValue] = useState<T | undefined>(
    () => (JSON.parse(localStorage.getItem(key) ?? "null") as T | null) ?? undefined,
  );
  function store(changed: T | undefined): void {
    setValue(changed);
    if (changed === undefined) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(changed));
  }
  return [value, store];
}
