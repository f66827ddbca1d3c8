import type { VNode } from "preact";
import { count, titleOf } from "../format";
import { pagesOf } from "../pages/places";
import { poemAddress } from "../poems/PoemCards";
import { ExtentTag, nameOf, type Printing, printingName } from "./describing";

export type Side = "left" | "right";

const SIDES = { left: "Left", right: "Right" } as const;

interface Props {
  printings: Printing[];
  /** The two that are side by side, if there are two. */
  shown?: Record<Side, Printing>;
  onShow: (side: Side, printing: Printing) => void;
}

export function PrintingTable({ printings, shown, onShow }: Props): VNode {
  const sides = shown ? (Object.keys(SIDES) as Side[]) : [];
  const severalCollections = new Set(printings.map(({ book }) => book.collection)).size > 1;
  return (
    <table class="printings">
      <thead>
        <tr>
          <th>Year</th>
          <th>Book</th>
          <th>Printed as</th>
          <th class="number">Lines</th>
          <th>Extent</th>
          {sides.map((side) => (
            <th key={side} class="centre">
              {SIDES[side]}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {printings.map((printing) => (
          <tr key={printing.poem}>
            <td>{printing.book.year ?? "–"}</td>
            <th scope="row">
              <span class="work-line">
                <cite dir="auto">{titleOf(printing.book)}</cite>
                <small>
                  {[severalCollections && printing.collection_name, pagesOf(printing)].filter(Boolean).join(" · ")}
                </small>
              </span>
            </th>
            <td>
              <a href={poemAddress(printing.book.id, printing.number)} dir="auto">
                {nameOf(printing)}
              </a>
            </td>
            <td class="number">{count(printing.lines)}</td>
            <td>
              <ExtentTag of={printing} /> {printing.checked && <span class="tag done">✓ Checked</span>}
            </td>
            {sides.map((side) => (
              <td key={side} class="centre">
                <input
                  type="radio"
                  name={side}
                  aria-label={`${SIDES[side]}: ${printingName(printing)}`}
                  checked={shown?.[side] === printing}
                  onChange={() => onShow(side, printing)}
                  // A shortcut does nothing while an input has the focus, which a mouse should not leave here.
                  onClick={(event) => event.detail > 0 && event.currentTarget.blur()}
                />
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
