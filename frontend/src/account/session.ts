import { useQuery } from "@tanstack/preact-query";
import { createContext } from "preact";
import { useContext, useRef } from "preact/hooks";
import { actAs, SIGNED_OUT } from "../api/client";
import { problemOf } from "../api/errors";
import { apiQuery } from "../api/queries";
import { ONLY_WHEN_ASKED, refreshQueries } from "../api/queryClient";
import type { Account, Schemas } from "../api/types";
import { useWindowEvent } from "../ui/windowEvents";
import type { Outbox } from "../workbench/outbox";

const SESSION = "/api/session/";
const RECHECK_MS = 3000;

const refreshSession = (): void => refreshQueries({ queryKey: [SESSION] });

export interface SignedIn {
  user: Account;
  outbox: Outbox;
}

export const SignedInContext = createContext<SignedIn | null>(null);

export function useSignedIn(): SignedIn {
  const signedIn = useContext(SignedInContext);
  if (!signedIn) throw new Error("Nobody is signed in.");
  return signedIn;
}

/**
 * The start of a user’s keys in localStorage. It includes when they joined, because a reinstalled site at the same
 * address has a different user 1, whose work must not be mixed with theirs.
 */
export const storagePrefix = (user: Account): string => `scansion/${user.id}@${user.joined}`;

interface TabSession {
  session: Schemas["Session"] | undefined;
  error: string;

  /** The user that this tab worked as, if someone else (or nobody) is now signed in. */
  previousUser: Account | undefined;
  onSignIn: () => void;
}

/** Tabs share one cookie, but each tab works only as the first user that it saw signed in. */
export function useTabSession(): TabSession {
  const tabUser = useRef<Account>(undefined);
  const previousUserIfNot = (user?: Account | null): Account | undefined =>
    tabUser.current?.id === user?.id ? undefined : tabUser.current;
  const query = useQuery({
    // This tab resumes when its user signs in again in another tab.
    ...apiQuery(SESSION, { pollMs: ({ user }) => (previousUserIfNot(user) ? RECHECK_MS : 0) }),
    meta: ONLY_WHEN_ASKED,
  });
  const { data } = query;
  useWindowEvent(SIGNED_OUT, refreshSession);
  useWindowEvent("focus", refreshSession);
  if (!tabUser.current && data?.user) {
    tabUser.current = data.user;
    actAs(data.user.id);
  }
  function onSignIn(): void {
    if (tabUser.current)
      location.reload(); // so that nothing of the last user stays in memory
    else refreshSession();
  }
  return { session: data, error: problemOf(query), previousUser: previousUserIfNot(data?.user), onSignIn };
}
