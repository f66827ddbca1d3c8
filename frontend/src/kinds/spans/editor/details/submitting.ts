/** Browsers submit a form from a text box on Enter, but not all do so from a list or a tick box. */
export function submitOnEnter(event: KeyboardEvent): void {
  const control = event.target;
  const isField = control instanceof HTMLInputElement || control instanceof HTMLSelectElement;
  if (event.key !== "Enter" || event.isComposing || event.repeat || !isField) return;
  event.preventDefault();
  control.form?.requestSubmit();
}
