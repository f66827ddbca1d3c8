/** A clicked button must not keep the focus, or Space would press it again for the next page. */
export function dropFocus(event: MouseEvent): void {
  event.preventDefault();
  if (document.activeElement?.matches("button, textarea")) (document.activeElement as HTMLElement).blur();
}

/** A `ref` for what a dialog shows after it has opened, when the focus has already gone to Close. */
export function focusFirstInput(element: HTMLElement | null): void {
  element?.querySelector("input")?.focus();
}
