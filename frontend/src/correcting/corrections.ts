/** Corrections on their way to the server. Each is kept in this browser from its first key until the server has it. */
import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { storagePrefix, useSignedIn } from "../account/session";
import { api, call } from "../api/client";
import { ApiError } from "../api/errors";
import { apiQuery } from "../api/queries";
import { queryClient, refresh } from "../api/queryClient";
import type { Account, Page, Schemas } from "../api/types";
import { SharedStore } from "../ui/sharedStore";

export type PageLines = Schemas["PageLinesInfo"];

const LINES = "/api/pages/{page_id}/lines/";
const RETRY_MS = 3000;
const REFUSALS = [400, 403, 404, 409];

export const linesQuery = (page_id: number) => apiQuery(LINES, { params: { path: { page_id } } });

/** Stored copies fix the names of its fields. */
export interface Correction {
  page: { id: number; book: number; index: number; leaf: number; printed_number: string };
  line: number;
  baseVersion: number;
  text: string;
  /** Its author has left the line, so it is to be sent. */
  finished: boolean;
  /** Why the server would not take it. It then waits for its author. */
  refusal?: string;
}

const nameOf = (page: number, line: number): string => `${page}/${line}`;

export class Corrections {
  /** The last try did not reach the server. */
  readonly stalled = signal(false);
  private readonly store: SharedStore<Correction>;
  private sending: Promise<void> = Promise.resolve();

  constructor(owner: string) {
    this.store = new SharedStore(`${owner}/correction/`);
  }

  all(): Correction[] {
    return this.store.all();
  }

  of(page: number, line: number): Correction | undefined {
    return this.store.get(nameOf(page, line));
  }

  type(page: Page, saved: PageLines, line: number, text: string): void {
    const earlier = this.of(page.id, line);
    this.put({
      page: {
        id: page.id,
        book: page.book.id,
        index: page.index,
        leaf: page.leaf,
        printed_number: page.printed_number,
      },
      line,
      baseVersion: earlier?.baseVersion ?? saved.text_version,
      text,
      finished: false,
      refusal: earlier?.refusal,
    });
  }

  /** Sends what was typed on a page, or on one of its lines. Resolves once that has been tried. */
  finish(page: number, line?: number): Promise<void> {
    for (const each of this.all()) {
      if (each.page.id === page && (line ?? each.line) === each.line) this.put({ ...each, finished: true });
    }
    return this.send();
  }

  /** Sends a refused correction again, in place of whatever the line says in this version. */
  insist(correction: Correction, baseVersion: number): void {
    this.put({ ...correction, baseVersion, finished: true, refusal: undefined });
    void this.send();
  }

  discard({ page, line }: Correction): void {
    this.store.set(nameOf(page.id, line), undefined);
  }

  send(): Promise<void> {
    this.sending = this.sending.then(async () => {
      for (const { page, line } of this.all()) {
        const correction = this.of(page.id, line); // it may have changed while the one before was sent
        if (correction?.finished && !correction.refusal) await this.sendOne(correction);
      }
    });
    return this.sending;
  }

  private put(correction: Correction): void {
    this.store.set(nameOf(correction.page.id, correction.line), correction);
  }

  private async sendOne({ page, line, baseVersion, text }: Correction): Promise<void> {
    const body = { base_version: baseVersion, lines: [{ line, text }] };
    try {
      const saved = await call(api.POST(LINES, { params: { path: { page_id: page.id } }, body }));
      queryClient.setQueryData(linesQuery(page.id).queryKey, saved);
      const now = this.of(page.id, line);
      if (now?.text === text) this.discard(now);
      else if (now) this.put({ ...now, baseVersion: saved.text_version });
    } catch (error) {
      if (!(error instanceof ApiError && REFUSALS.includes(error.status))) {
        this.stalled.value = true;
        return;
      }
      const now = this.of(page.id, line);
      if (now?.baseVersion === baseVersion) this.put({ ...now, refusal: error.message });
    }
    this.stalled.value = false;
    refresh();
  }
}

const byOwner = new Map<string, Corrections>();

function correctionsOf(user: Account): Corrections {
  const owner = storagePrefix(user);
  if (!byOwner.has(owner)) byOwner.set(owner, new Corrections(owner));
  return byOwner.get(owner)!;
}

export const useCorrections = (): Corrections => correctionsOf(useSignedIn().user);

/** Keeps trying to send this person's corrections, whichever screen is open. */
export function useSendingOfCorrections(user: Account): void {
  const corrections = correctionsOf(user);
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    let stopped = false;
    async function sendAndWait(): Promise<void> {
      await corrections.send();
      if (!stopped) timer = setTimeout(() => void sendAndWait(), RETRY_MS);
    }
    void sendAndWait();
    return () => {
      stopped = true;
      clearTimeout(timer);
    };
  }, [corrections]);
}
