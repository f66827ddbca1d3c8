import { useQuery } from "@tanstack/preact-query";
import type { ComponentType, VNode } from "preact";
import { v4 as uuid } from "uuid";
import { Shell } from "./Shell";
import { Loading, Problem } from "./states";

/**
 * A screen whose code is loaded when it is first opened, so that annotators do not wait for code that they never use.
 * A tab is in the site’s frame already.
 */
export function onDemand<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
  { isTab = false } = {},
): ComponentType<Props> {
  const queryKey = ["code of a screen", uuid()];
  return function OnDemand(props: Props): VNode {
    const { data: Screen, isError } = useQuery({ queryKey, queryFn: load, gcTime: Infinity, staleTime: "static" });
    if (Screen) return <Screen {...props} />;
    // A browser remembers that a module failed to load, so only a reload tries again.
    const notice = isError ? (
      <Problem message="This page could not be loaded." retry={() => location.reload()} />
    ) : (
      <Loading />
    );
    return isTab ? notice : <Shell title="">{notice}</Shell>;
  };
}
