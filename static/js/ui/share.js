import { all, one, within } from "../dom.js";

/** @type {(field: HTMLInputElement | HTMLTextAreaElement) => Promise<string>} Returns what to tell the player. */
async function copy(field) {
  try {
    await navigator.clipboard.writeText(field.value);
  } catch {
    // Plain http has no clipboard API, but still has the old way.
    field.hidden = false;
    field.select();
    if (!document.execCommand("copy")) return gettext("Could not copy. Select the text and copy it yourself.");
  }
  return gettext("Copied. Paste it into a message.");
}

/** @type {(data: ShareData, field: Parameters<typeof copy>[0]) => Promise<string>} The share sheet, or else the clipboard. */
async function share(data, field) {
  try {
    await navigator.share(data);
  } catch (error) {
    // Closing the sheet is the person's own choice.
    if (!(error instanceof DOMException && error.name === "AbortError")) return copy(field);
  }
  return "";
}

/** @type {(text: string, button: HTMLElement) => Promise<string>} At worst the text is shown by the button, to select. */
export function shareText(text, button) {
  const field = button.parentElement?.querySelector("textarea") ?? document.createElement("textarea");
  button.parentElement?.append(Object.assign(field, { value: text, readOnly: true, hidden: true, className: "text" }));
  field.setAttribute("aria-label", button.textContent ?? "");
  return share({ text }, field);
}

/** @param {ParentNode} root A proxy may have hidden its TLS from the server. */
export function secureLinks(root) {
  for (const field of location.protocol === "https:" ? all(root, ".link input") : [])
    field.setAttribute("value", field.getAttribute("value")?.replace(/^http:/, "https:") ?? "");
}

addEventListener("focusin", (event) =>
  /** @type {HTMLInputElement} */ (within(event, ".link input, .join input"))?.select(),
);
addEventListener("click", async (event) => {
  const link = within(event, ".link button")?.parentElement;
  if (!link) return;
  const field = /** @type {HTMLInputElement} */ (one(link, "input"));
  const told = within(event, "[data-copies]") ? copy(field) : share({ url: field.value }, field);
  one(link, "[role=status]").textContent = await told;
});
