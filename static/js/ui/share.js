import { all, one } from "../dom.js";

/**
 * Returns what to tell the player.
 * @param {string} text
 * @param {HTMLInputElement} field Selected for the old way, as plain http has no clipboard API.
 */
async function copy(text, field) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    field.select();
    if (!document.execCommand("copy")) return gettext("Could not copy. Select the text and copy it yourself.");
  }
  return gettext("Copied. Paste it into a message.");
}

/**
 * The share sheet where there is one, or else the clipboard.
 * @param {string} text
 */
export async function shareText(text) {
  if (navigator.share) {
    await navigator.share({ text }).catch(() => {});
    return "";
  }
  const field = Object.assign(document.createElement("input"), { value: text, className: "unseen", readOnly: true });
  document.body.prepend(field);
  return copy(text, field).finally(() => field.remove());
}

/** @param {ParentNode} root */
export function prepareLinks(root) {
  for (const link of all(root, ".link")) {
    const field = /** @type {HTMLInputElement} */ (one(link, "input"));
    const send = one(link, "[data-sends]");
    field.onfocus = () => field.select();
    one(link, "[data-copies]").onclick = async () => {
      one(link, "[role=status]").textContent = await copy(field.value, field);
    };
    send.hidden = !navigator.share;
    send.onclick = () => navigator.share({ url: field.value }).catch(() => {});
  }
}
