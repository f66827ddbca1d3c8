import type { UseQueryResult } from "@tanstack/preact-query";
import type { ComponentChildren, VNode } from "preact";
import { isRefusal, problemOf } from "../api/errors";
import { tryAgain } from "../api/queryClient";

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

/** Says why a query fails, if it does, and offers another try if that could help. */
export function QueryProblem({ of }: { of: UseQueryResult<unknown> }): VNode {
  return <Problem message={problemOf(of)} retry={isRefusal(of.error) ? undefined : tryAgain} />;
}

/** What was loaded stays on screen when a later refresh fails. */
export function Loaded<T>(props: { from: UseQueryResult<T>; children: (data: T) => ComponentChildren }): VNode {
  const { from: query, children } = props;
  return (
    <>
      <QueryProblem of={query} />
      {query.data === undefined ? !problemOf(query) && <Loading /> : children(query.data)}
    </>
  );
}
