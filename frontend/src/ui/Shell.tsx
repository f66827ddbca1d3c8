import type { ComponentChildren, VNode } from "preact";
import { useLocation } from "preact-iso";
import { useEffect } from "preact/hooks";
import { useSignedIn } from "../account/session";
import { siteUrl } from "../paths";
import { Unsent } from "../workbench/Unsent";

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = title ? `${title} · Scansion` : "Scansion";
  }, [title]);
}

export function Wordmark(): VNode {
  return (
    <span class="wordmark">
      <svg viewBox="4 8 24 16" aria-hidden="true">
        <path d="M6 13a4.500 6 0 0 0 9 0M20 22l6-12" />
      </svg>
      Scansion
    </span>
  );
}

export function NavLink({ to, children }: { to: string; children: ComponentChildren }): VNode {
  const isCurrent = useLocation().path.replace(/\/$/, "") === siteUrl(to).replace(/\/$/, "");
  return (
    <a href={siteUrl(to)} aria-current={isCurrent ? "page" : undefined}>
      {children}
    </a>
  );
}

/** The site’s header and margins. Full-window screens, such as the workbench, do not use it. */
export function Shell({ title, children }: { title: string; children: ComponentChildren }): VNode {
  const { user } = useSignedIn();
  useTitle(title);
  return (
    <>
      <header class="site-header">
        <a href={siteUrl("")}>
          <Wordmark />
        </a>
        <nav aria-label="Site">
          <NavLink to="">My work</NavLink>
          <NavLink to="library">Library</NavLink>
          {user.may_evaluate && <NavLink to="evaluations">Evaluations</NavLink>}
        </nav>
        <Unsent />
        <NavLink to="account">{user.username}</NavLink>
      </header>
      <main class="screen">{children}</main>
    </>
  );
}
