export interface Memory<K, V> {
  (key: K, known?: V): Promise<V>;
  /** Without waiting, if it has been loaded. */
  ready: (key: K) => V | undefined;
}

/** Loads each key once, keeping the latest few. One that fails is forgotten, so that it is tried again. */
export function remembering<K, V>(kept: number, load: (key: K) => Promise<V>): Memory<K, V> {
  const loaded = new Map<K, { promise: Promise<V>; value?: V }>();
  function recall(key: K, known?: V): Promise<V> {
    let entry = loaded.get(key);
    if (!entry) {
      const fresh = (entry = { promise: known ? Promise.resolve(known) : load(key), value: known });
      fresh.promise.then(
        (value) => (fresh.value = value),
        () => loaded.delete(key),
      );
      loaded.set(key, fresh);
      for (const oldest of [...loaded.keys()].slice(0, -kept)) loaded.delete(oldest);
    }
    return entry.promise;
  }
  return Object.assign(recall, { ready: (key: K) => loaded.get(key)?.value });
}
