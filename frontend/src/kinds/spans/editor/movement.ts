import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { isForShortcuts } from "../../../ui/keys";
import { Geometry } from "./geometry";
import { SpanEditor } from "./spanEditor";

/** The arrows, Home and End move the selection. Shift extends it, and Alt goes by characters. */
export function useMovement(editor: SpanEditor, geometry: RefObject<Geometry | undefined>, enabled: boolean): void {
  useLayoutEffect(() => {
    function onKey(event: KeyboardEvent): void {
      const { key, shiftKey: extend } = event;
      const where = geometry.current;
      if (!enabled || !where || !isForShortcuts(event)) return;
      const by = ["ArrowRight", "ArrowDown", "End"].includes(key) ? 1 : -1;
      if (key === "ArrowLeft" || key === "ArrowRight") {
        editor.move(editor.pageText.rightToLeft ? (-by as 1 | -1) : by, extend, event.altKey);
      } else if (key === "ArrowUp" || key === "ArrowDown") {
        editor.select(where.tokenInNextRow(editor.focus.value, by), extend);
      } else if (key === "Home" || key === "End") {
        const ofPage = event.ctrlKey || event.metaKey;
        editor.select(
          ofPage ? editor.pageText.tokens.at(by > 0 ? -1 : 0) : where.rowEnd(editor.focus.value, by),
          extend,
        );
      } else return;
      event.preventDefault();
    }
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, [editor, geometry, enabled]);
}
