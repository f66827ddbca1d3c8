import { Component, createRef, type VNode } from "preact";
import type { Highlights } from "./details/relations";
import { rangeIn } from "./geometry";
import type { Drawing, Piece } from "./lanes";
import { readsRightToLeft } from "./pageText";

interface Props {
  text: string;
  start: number;
  /** It lies outside the part of the page that is to be marked. */
  dimmed: boolean;
  drawing: Drawing;
  activeId: number | undefined;
  related: Highlights["related"];
  /** Changes whenever the words may have moved, so that they are measured again. */
  layout: number;
}

interface Bar {
  piece: Piece;
  left: number;
  top: number;
  width: number;
  opens: boolean;
  closes: boolean;
}

const signature = ({ drawing, activeId, related, layout }: Props): string =>
  layout +
  [...drawing.entities, ...drawing.regions]
    .map((p) => [
      p.mark.id,
      p.start,
      p.end,
      p.lane,
      p.first,
      p.last,
      p.name,
      p.details,
      p.about,
      related.get(p.mark),
      p.colour,
      p.mark.suggested,
      p.mark.id === activeId,
    ])
    .join();

/** One line of the text, with a bar under each span. It is drawn again only when its own spans change. */
export class Block extends Component<Props, { bars: Bar[] }> {
  state = { bars: [] as Bar[] };
  private readonly words = createRef<HTMLDivElement>();

  shouldComponentUpdate(props: Props, state: { bars: Bar[] }): boolean {
    return state.bars !== this.state.bars || signature(props) !== signature(this.props);
  }

  componentDidMount(): void {
    if (this.props.drawing.entities.length) this.measure();
  }

  componentDidUpdate(before: Props): void {
    if (signature(before) !== signature(this.props)) this.measure();
  }

  private measure(): void {
    const { drawing, start } = this.props;
    const node = this.words.current?.firstChild;
    const frame = this.words.current?.parentElement?.getBoundingClientRect();
    if (!node || !frame) return;
    const bars = drawing.entities.flatMap((piece) =>
      [...rangeIn(node, piece.start - start, piece.end - start).getClientRects()].map((rect, index, all) => ({
        piece,
        left: rect.left - frame.left,
        top: rect.bottom - frame.top,
        width: rect.width,
        opens: index === 0,
        closes: index === all.length - 1,
      })),
    );
    this.setState({ bars });
  }

  render({ text, dimmed, drawing, activeId, related }: Props): VNode {
    const lanes = Math.max(0, ...drawing.entities.map((piece) => piece.lane)) + 1;
    const shared = ({ mark, lane, colour, about }: Piece) => ({
      "data-mark": mark.id,
      "data-active": mark.id === activeId,
      "data-unsure": mark.unsure,
      "data-suggested": mark.suggested,
      "data-related": related.has(mark),
      title: about,
      style: { "--lane": lane, "--colour": colour },
    });
    return (
      <div class="block" data-dimmed={dimmed || undefined} style={{ "--lanes": lanes }}>
        <div class="margin" title="Drag here to mark whole lines">
          {drawing.regions.map((piece) => (
            <span key={piece.mark.id} class="band" data-first={piece.first} {...shared(piece)}>
              {piece.first && <b>{piece.name}</b>}
            </span>
          ))}
        </div>
        <div class="words" dir="auto" ref={this.words}>
          {text}
        </div>
        {this.state.bars.map(({ piece, left, top, width, opens, closes }, index) => (
          <span
            key={index}
            class="underline"
            data-rtl={readsRightToLeft(text.slice(piece.start - this.props.start, piece.end - this.props.start))}
            {...shared(piece)}
            style={{ ...shared(piece).style, width: `${width}px`, translate: `${left}px ${top}px` }}
          >
            {opens && <b>{(piece.first ? "" : "…") + piece.name}</b>}
            {opens && piece.first && piece.details && <bdi>{piece.details}</bdi>}
            {opens && piece.first && related.has(piece.mark) && <em>{related.get(piece.mark)}</em>}
            {piece.mark.id === activeId && opens && piece.first && <i class="grip" data-edge="start" />}
            {piece.mark.id === activeId && closes && piece.last && <i class="grip" data-edge="end" />}
          </span>
        ))}
      </div>
    );
  }
}
