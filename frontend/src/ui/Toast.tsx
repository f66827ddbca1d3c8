import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";

const MESSAGE_MS = 4000;

/** A message that goes away by itself. */
export function useMessage(): [message: string, say: (message: string) => void] {
  const [message, say] = useState("");
  useEffect(() => {
    const timer = setTimeout(() => say(""), MESSAGE_MS);
    return () => clearTimeout(timer);
  }, [message]);
  return [message, say];
}

export function Toast({ message }: { message: string }): VNode {
  return (
    <p class="toast" role="status">
      {message}
    </p>
  );
}
