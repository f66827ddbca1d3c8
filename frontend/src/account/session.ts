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
const LOOK_AGAIN_MS = 3000;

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

/** Another site at the same address has its own user 1 and task 5, so the id alone would mix up their work. */
export const storagePrefix = (user: Account): string => `scansion/${user.id}@${user.joined}`;

interface TabSession {
  session: Schemas["Session"] | undefined;
  error: string;

  /** Whom this tab worked as, if they are not the one who is signed in. */
  displaced: Account | undefined;
  onSignIn: () => void;
}

/** Tabs share one cookie, but each keeps to the first person whom it found signed in. */
export function useTabSession(): TabSession {
  const own = useRef<Account>(undefined);
  const displacedBy = (user?: Account | null): Account | undefined =>
    own.current?.id === user?.id ? undefined : own.current;
  const query = useQuery({
    // They may sign in again in another tab.
    ...apiQuery(SESSION, { pollMs: ({ user }) => (displacedBy(user) ? LOOK_AGAIN_MS : 0) }),
    meta: ONLY_WHEN_ASKED,
  });
  const { data } = query;
  useWindowEvent(SIGNED_OUT, refreshSession);
  useWindowEvent("focus", refreshSession);
  if (!own.current && data?.user) {
    own.current = data.user;
    actAs(data.user.id);
  }
  const onSignIn = (): void => (own.current ? location.reload() : refreshSession());
  return { session: data, error: problemOf(query), displaced: displacedBy(data?.user), onSignIn };
}
