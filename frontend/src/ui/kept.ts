import { useState } from "preact/hooks";
import { storagePrefix, useSignedIn } from "../account/session";

/** State that outlasts a reload, until it is set to undefined. `name` must not change while the component lives. */
export function useKept<T>(name: string): [T | undefined, (value: T | undefined) => void] {
  const key = `${storagePrefix(useSignedIn().user)}/${name}`;
  const [value, setValue] = useState<T | undefined>(
    () => (JSON.parse(localStorage.getItem(key) ?? "null") as T | null) ?? undefined,
  );
  function keep(changed: T | undefined): void {
    setValue(changed);
    if (changed === undefined) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(changed));
  }
  return [value, keep];
}
