/** For pages on plain http, which have no `navigator.clipboard`. */
function copyBySelecting(text: string): boolean {
  const focused = document.activeElement;
  const field = Object.assign(document.createElement("textarea"), { value: text, className: "visually-hidden" });
  field.style.position = "fixed";
  // Nothing outside a modal dialog can be selected.
  (focused?.closest("dialog") ?? document.querySelector("dialog:modal") ?? document.body).append(field);
  field.select();
  const isCopied = document.execCommand("copy");
  field.remove();
  if (focused instanceof HTMLElement) focused.focus();
  return isCopied;
}

export async function copyText(text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    if (!copyBySelecting(text)) throw new Error("The browser did not allow copying.");
  }
}
