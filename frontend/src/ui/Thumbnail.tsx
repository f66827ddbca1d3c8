import type { VNode } from "preact";
import { useState } from "preact/hooks";

/** A thumbnail of a page. If the scan does not load, the page is drawn from its text. */
export function Thumbnail({ image }: { image: string }): VNode {
  const [failed, setFailed] = useState<string[]>([]);
  const source = [`${image}&size=thumb`, `${image}&size=thumb&drawn=true`].find((url) => !failed.includes(url));
  return (
    <span class="thumbnail">
      {source && <img src={source} alt="" loading="lazy" onError={() => setFailed([...failed, source])} />}
    </span>
  );
}
