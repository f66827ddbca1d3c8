import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  title: string;
  onClose: () => void;
  /** At the edge of the screen, so that the page stays in view. */
  aside?: boolean;
  children: ComponentChildren;
}

export function Dialog({ title, onClose, aside, children }: Props): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    return () => element?.close(); // closing returns the focus to where it was
  }, []);
  return (
    <dialog
      ref={dialog}
      class={aside ? "aside" : undefined}
      aria-label={title}
      onCancel={(event) => event.target === dialog.current && onClose()} // a file chooser's cancel event bubbles up here too
    >
      <h2>{title}</h2>
      {children}
      <button type="button" class="quiet close" onClick={onClose}>
        Close <kbd>Esc</kbd>
      </button>
    </dialog>
  );
}
