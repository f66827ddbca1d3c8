import type { ComponentChildren, VNode } from "preact";
import type { Resource } from "../api/hooks";

interface Children {
  children: ComponentChildren;
}

export function Loading({ what = "Loading" }: { what?: string }): VNode {
  return (
    <p class="loading" role="status">
      {what}…
    </p>
  );
}

export function Problem({ message, retry }: { message: string; retry?: () => void }): VNode | null {
  if (!message) return null;
  return (
    <p class="notice problem" role="alert">
      <span>{message}</span>
      {retry && (
        <button type="button" onClick={retry}>
          Try again
        </button>
      )}
    </p>
  );
}

export function Empty({ title, children }: { title: string } & Partial<Children>): VNode {
  return (
    <div class="empty">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

/** What was loaded stays on screen when a later refresh fails. */
export function Loaded<T>(props: { from: Resource<T>; children: (data: T) => ComponentChildren }): VNode {
  const { data, error, refused, reload } = props.from;
  return (
    <>
      <Problem message={error} retry={refused ? undefined : reload} />
      {data === undefined ? !error && <Loading /> : props.children(data)}
    </>
  );
}
