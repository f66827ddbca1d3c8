import { useRef, useState } from "preact/hooks";
import { messageOf } from "../api/errors";
import { fetchPage } from "../api/fetching";
import type { Page } from "../api/types";

export interface Neighbours {
  /** The page being looked at instead of the one to label. */
  page: Page | undefined;
  turn: (by: number) => void;
  comeBack: () => void;
}

/** Lets someone look at the pages before and after `home`, the one that they are asked about. */
export function useNeighbours(home: Page | undefined, onError: (message: string) => void): Neighbours {
  const [visit, setVisit] = useState<{ from: Page; page: Page }>();
  const wanted = useRef<{ from: Page; index: number }>(undefined);
  function comeBack(): void {
    wanted.current = undefined;
    setVisit(undefined);
  }
  function turn(by: number): void {
    if (!home) return;
    const index = (wanted.current?.from === home ? wanted.current.index : home.index) + by;
    if (index < 0 || index >= home.book.page_count) return;
    if (index === home.index) return comeBack();
    const request = { from: home, index };
    wanted.current = request;
    fetchPage(home.book.id, index).then(
      (page) => wanted.current === request && setVisit({ from: home, page }),
      (error: unknown) => {
        comeBack();
        onError(messageOf(error));
      },
    );
  }
  return { page: visit?.from === home ? visit?.page : undefined, turn, comeBack };
}
