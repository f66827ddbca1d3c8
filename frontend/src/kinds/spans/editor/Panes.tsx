import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Label, Page, Words } from "../../../api/types";
import { Geometry } from "./geometry";
import { useMovement } from "./movement";
import type { Extent } from "./pageText";
import { ScanPane } from "./ScanPane";
import { SpanEditor } from "./spanEditor";
import { TextPane } from "./TextPane";
import { hasPicture } from "../../../pages/words";

interface Props {
  page: Page;
  words: Words;
  editor: SpanEditor;
  labels: Label[];
  zoomed: boolean;
  /** The arrows move the selection. */
  moving?: boolean;
  onLines?: () => void;
}

/** The scan beside its text. What is pointed at in one is highlighted in the other. */
export function Panes({ page, words, editor, labels, zoomed, moving = true, onLines }: Props): VNode {
  const [pointed, onPoint] = useState<Extent>();
  const geometry = useRef<Geometry>(undefined);
  useMovement(editor, geometry, moving);
  const both = { editor, labels, pointed, onPoint };
  return (
    <>
      {hasPicture(page, words) && <ScanPane {...both} page={page} linked={!words.boxes_made_up} zoomed={zoomed} />}
      <TextPane {...both} onLines={() => onLines?.()} geometry={geometry} />
    </>
  );
}
