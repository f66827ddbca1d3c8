import type { ComponentChildren, VNode } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Page } from "../api/types";
import { titleOf } from "../format";
import { headingOf } from "../pages/places";
import { Key } from "../ui/keys";
import { useWindowEvent } from "../ui/windowEvents";
import type { Line } from "./lines";
import { roleName } from "./roles";
import type { RoleEditing } from "./useRoleEditing";

interface Props {
  page: Page;
  editing: RoleEditing;
  zoomed?: boolean;
  /** What to show at the end of a line, such as the role that it had before. */
  remark?: (line: Line) => ComponentChildren;
  /** It goes above the lines. */
  children?: ComponentChildren;
}

function lineUnder(event: PointerEvent): number | undefined {
  const element = document.elementFromPoint(event.clientX, event.clientY)?.closest("[data-line]");
  return element ? Number(element.getAttribute("data-line")) : undefined;
}

/** A press chooses a line, and a drag chooses a range. A touch that turns into a scroll is cancelled by the browser. */
function dragToSelect(down: PointerEvent, { select }: RoleEditing): void {
  const pressed = lineUnder(down);
  if (down.button !== 0 || pressed === undefined) return;
  const stop = new AbortController();
  const scrolls = down.pointerType === "touch" && !(down.target as Element).closest(".role-name");
  function extend(event: PointerEvent): void {
    const reached = lineUnder(event);
    if (reached !== undefined) select(reached, true);
  }
  if (scrolls) addEventListener("pointerup", () => select(pressed), stop);
  else {
    select(pressed, down.shiftKey);
    addEventListener("pointermove", extend, stop);
  }
  addEventListener("pointerup", () => stop.abort(), stop);
  addEventListener("pointercancel", () => stop.abort(), stop);
}

function LineOnScan({ line, page, editing }: Props & { line: Line }): VNode | null {
  if (!line.box) return null;
  const [left, top, right, bottom] = line.box;
  const margin = page.width / 150;
  const height = bottom - top + margin;
  return (
    <g
      data-line={line.number}
      data-role={editing.roleOf(line) ?? "undecided"}
      data-selected={editing.selected.includes(line)}
      data-current={line === editing.current}
    >
      <rect class="role-band" x={left - 3 * margin} y={top - margin / 2} width={margin} height={height} />
      <rect class="box" x={left - margin} y={top - margin / 2} width={right - left + 2 * margin} height={height} />
    </g>
  );
}

function Scan(props: Props): VNode {
  const { page, editing, zoomed = false } = props;
  const [failed, setFailed] = useState(false);
  useWindowEvent("online", () => setFailed(false));
  let picture = page.image;
  if (failed) picture += "&drawn=true";
  if (zoomed) picture += "&size=full";
  return (
    <div class="span-scan role-scan" data-zoomed={zoomed}>
      <div class="leaf" style={{ "--shape": `${page.width} / ${page.height}` }}>
        <img src={picture} alt={`${headingOf(page)} of ${titleOf(page.book)}`} onError={() => setFailed(true)} />
        <svg
          viewBox={`0 0 ${page.width} ${page.height}`}
          aria-hidden="true"
          onPointerDown={(down) => dragToSelect(down, editing)}
        >
          {editing.lines.map((line) => (
            <LineOnScan key={line.number} {...props} line={line} />
          ))}
        </svg>
      </div>
      {(failed || !page.has_scan) && (
        <span class="tag">{failed ? "The scan did not load" : "No scan"} · drawn from the text</span>
      )}
    </div>
  );
}

/** The scan beside its lines, each with its role. It fills a flex row, such as `.workbench-body`. */
export function RoleEditor(props: Props): VNode {
  const { page, editing, zoomed, remark } = props;
  const { lines, roleOf, current, selected } = editing;
  const id = useId();
  const panes = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const shown = panes.current!.querySelectorAll(zoomed ? "[data-current=true]" : "li[data-current=true]");
    for (const element of shown) element.scrollIntoView({ block: "nearest" });
  }, [page.id, current?.number, zoomed]);
  return (
    <div class="span-panes" ref={panes}>
      {(page.has_scan || lines.some(({ box }) => box)) && <Scan key={page.id} {...props} />}
      <div class="role-pane">
        {props.children}
        {!page.text.trim() && <p class="muted">No text was recognised on this page.</p>}
        {lines.length > 0 && (
          <ul
            class="role-lines"
            role="listbox"
            aria-label="Lines and their roles"
            aria-multiselectable="true"
            aria-activedescendant={`${id}-${current?.number}`}
            tabIndex={0}
            onPointerDown={(down) => dragToSelect(down, editing)}
          >
            {lines.map((line) => (
              <li
                key={line.number}
                id={`${id}-${line.number}`}
                role="option"
                aria-selected={selected.includes(line)}
                data-line={line.number}
                data-role={roleOf(line) ?? "undecided"}
                data-current={line === current}
              >
                <span class="role-name">{roleName(roleOf(line) ?? "Undecided")}</span>
                <span class="line-text" dir="auto">
                  {line.text}
                </span>
                {remark && <small class="line-remark">{remark(line)}</small>}
              </li>
            ))}
          </ul>
        )}
      </div>
    </div>
  );
}

/** A button for each role, for a side panel. The current line's role is highlighted. */
export function RoleButtons({ editing }: { editing: RoleEditing }): VNode {
  const { current, roleOf, keys } = editing;
  return (
    <section class="role-buttons" aria-label="Roles">
      <h2>Roles</h2>
      {keys.map(({ role, key, does, run }) => (
        <button
          key={role}
          type="button"
          class="shortcut-button coloured"
          data-role={role}
          aria-keyshortcuts={key}
          aria-current={current !== undefined && roleOf(current) === role}
          onClick={() => run()}
        >
          {key && <Key name={key} />} {does}
        </button>
      ))}
    </section>
  );
}
