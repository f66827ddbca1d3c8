import type { VNode } from "preact";
import { useState } from "preact/hooks";

const MARGIN = 0.15; // of a line's height, round its box
const TALLEST_REM = 2.6; // for a line of the usual height

export interface Picture {
  image: string;
  width: number;
  height: number;
}

export const fullImage = ({ image }: Picture): string => `${image}&size=full`;

type Box = number[] | null;

/** The part of a page's width that all its lines are cut to, so that they keep their indentation and their scale. */
export interface Column {
  left: number;
  right: number;
  lineHeight: number;
}

export function columnOf(boxes: Box[]): Column {
  const known = boxes.filter((box) => box !== null);
  const heights = known.map(([, top = 0, , bottom = 0]) => bottom - top).sort((a, b) => a - b);
  return {
    left: Math.min(...known.map(([left = 0]) => left)),
    right: Math.max(...known.map(([, , right = 0]) => right)),
    lineHeight: heights[Math.floor(heights.length / 2)] ?? 1,
  };
}

interface Props {
  picture: Picture;
  box: Box;
  column?: Column;
}

/** One line, cut from the picture of its page. If the scan does not load, the page is drawn from its text. */
export function ScanLine({ picture, box, column = columnOf([box]) }: Props): VNode | null {
  const [failedImage, setFailedImage] = useState("");
  if (!box) return null;
  const failed = failedImage === picture.image;
  const [boxLeft = 0, boxTop = 0, boxRight = 0, boxBottom = 0] = box;
  const margin = MARGIN * column.lineHeight;
  // On a page of several columns, a line is shown without its neighbour, and so can be larger.
  const isNarrow = column.right - column.left > 45 * column.lineHeight;
  const left = (isNarrow ? boxLeft : column.left) - 2 * margin;
  const width = (isNarrow ? boxRight : column.right) + 2 * margin - left;
  const top = boxTop - margin;
  const height = boxBottom + margin - top;
  const frame = {
    aspectRatio: `${width} / ${height}`,
    maxWidth: `${(TALLEST_REM * width) / (column.lineHeight + 2 * margin)}rem`,
  };
  const placed = {
    left: `${(-100 * left) / width}%`,
    top: `${(-100 * top) / height}%`,
    width: `${(100 * picture.width) / width}%`,
    height: `${(100 * picture.height) / height}%`,
  };
  return (
    <>
      <span class="scan-line" style={frame}>
        <img
          src={failed ? `${picture.image}&drawn=true` : fullImage(picture)}
          alt=""
          loading="lazy"
          style={placed}
          onError={() => setFailedImage(picture.image)}
        />
      </span>
      {failed && <small>The scan did not load, so this line is drawn from the text.</small>}
    </>
  );
}
