export interface CachedLoader<K, V> {
  /** Pass `known` if the value has already come with another reply, to save a request. */
  (key: K, known?: V): Promise<V>;
  /** The value, if it has already been loaded. */
  ready: (key: K) => V | undefined;
}

interface Entry<V> {
  promise: Promise<V>;
  value?: V;
}

/**
 * Loads each key once, and keeps the latest `size` values however long they go unused, so that preloaded pages can be
 * labelled with no connection. A key that fails is forgotten, so that it is tried again.
 */
export function cachedLoader<K, V>(size: number, load: (key: K) => Promise<V>): CachedLoader<K, V> {
  const entries = new Map<K, Entry<V>>();
  function get(key: K, known?: V): Promise<V> {
    const cached = entries.get(key);
    if (cached) return cached.promise;
    const entry: Entry<V> = { promise: known ? Promise.resolve(known) : load(key), value: known };
    entry.promise.then(
      (value) => (entry.value = value),
      () => entries.delete(key),
    );
    entries.set(key, entry);
    for (const oldest of [...entries.keys()].slice(0, -size)) entries.delete(oldest);
    return entry.promise;
  }
  return Object.assign(get, { ready: (key: K) => entries.get(key)?.value });
}
