import { signal } from "@preact/signals";

/**
 * Values in localStorage under one prefix, which every tab of this browser sees alike. A component that reads one is
 * drawn again when any changes. If the storage is full, a value is kept in this tab alone.
 */
export class SharedStore<T> {
  private readonly changes = signal(0);
  private readonly unstored = new Map<string, T>();
  private readonly prefix: string;

  constructor(prefix: string) {
    this.prefix = prefix;
    addEventListener("storage", ({ key }) => {
      if (key === null || key.startsWith(prefix)) this.changes.value++;
    });
    addEventListener("beforeunload", (event) => {
      if (this.unstored.size) event.preventDefault();
    });
  }

  get(name: string): T | undefined {
    void this.changes.value; // reading it subscribes the caller
    const stored = localStorage.getItem(this.prefix + name);
    return this.unstored.get(name) ?? (stored === null ? undefined : (JSON.parse(stored) as T));
  }

  all(): T[] {
    void this.changes.value;
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
    const names = new Set([...keys.map((key) => key.slice(this.prefix.length)), ...this.unstored.keys()]);
    return [...names].flatMap((name) => this.get(name) ?? []);
  }

  set(name: string, value: T | undefined): void {
    this.unstored.delete(name);
    if (value === undefined) {
      localStorage.removeItem(this.prefix + name);
    } else {
      try {
        localStorage.setItem(this.prefix + name, JSON.stringify(value));
      } catch {
        this.unstored.set(name, value);
      }
    }
    this.changes.value++;
  }
}
