import { useEffect } from "preact/hooks";
import { preloadPage } from "../pages/words";
import { HeldTasks } from "./heldTasks";

/** Loads the words and scans of the held tasks, so that the next page shows at once. */
export function usePreloadedPages(tasks: HeldTasks): void {
  const held = tasks.held.value;
  const sentWords = tasks.counts.value?.words;
  useEffect(() => {
    for (const { page } of held) {
      const words = sentWords?.find((each) => each.page === page.id && each.text_version === page.text_version);
      preloadPage(page, words);
    }
  }, [held, sentWords]);
}
