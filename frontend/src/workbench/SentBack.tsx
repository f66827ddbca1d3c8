import type { VNode } from "preact";
import type { Task } from "../api/types";

export function SentBack({ task, how }: { task: Task; how: string }): VNode | null {
  if (!task.sent_back) return null;
  return (
    <div class="notice warning sent-back" role="status">
      <b>Sent back to you</b>
      <q dir="auto">{task.sent_back}</q>
      <span>{how}</span>
    </div>
  );
}
