import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Key, KeyHelp, type Shortcut, useShortcuts } from "../ui/keys";

/** The button for a screen’s only shortcut. It binds that key, and `?` to list it. */
export function KeyedButton({ of, primary }: { of: Shortcut; primary?: boolean }): VNode {
  const [showsHelp, setShowsHelp] = useState(false);
  const shortcuts = [of, { key: "?", does: "List the keys", run: () => setShowsHelp(true) }];
  useShortcuts(shortcuts);
  return (
    <>
      <button class={primary ? "primary" : undefined} aria-keyshortcuts={of.key} onClick={() => of.run()}>
        {of.does} <Key name={of.key} />
      </button>
      {showsHelp && (
        <KeyHelp
          shortcuts={shortcuts}
          hint="Tab and Enter reach everything else."
          onClose={() => setShowsHelp(false)}
        />
      )}
    </>
  );
}
