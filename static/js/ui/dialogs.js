import { all, one, within } from "../dom.js";
import { prepareLinks } from "./share.js";

/** @param {HTMLElement} dialog */
export function openDialog(dialog) {
  for (const other of document.querySelectorAll("dialog")) if (other !== dialog) other.close();
  if (dialog instanceof HTMLDialogElement && !dialog.open) dialog.showModal();
  all(dialog, "[autofocus]")[0]?.focus();
  document.dispatchEvent(new Event("dialog"));
}

/** Whatever HTMX puts into the sheet is shown, and so is its failure to fetch anything. */
export function watchDialogs() {
  const body = one(document, "#sheet-body");
  const show = () => {
    prepareLinks(body);
    openDialog(one(document, "#sheet"));
  };
  /** @param {Event} event */
  const unreachable = (event) => {
    if (within(event, "[data-background]")) return;
    body.innerHTML = one(document, "#unreachable").innerHTML;
    show();
  };
  body.addEventListener("htmx:afterSwap", show);
  document.addEventListener("htmx:sendError", unreachable);
  document.addEventListener("htmx:timeout", unreachable);
  document.addEventListener("htmx:beforeSwap", (event) => {
    const { detail } = /** @type {CustomEvent} */ (event);
    if (detail.xhr.status < 400) return;
    // A poll that fails is simply made again, and a proxy's own error page is not for showing.
    const background = detail.requestConfig.elt.matches("[data-background]");
    if (background || !detail.serverResponse.includes('id="sheet-title"')) {
      event.preventDefault();
      if (!background) unreachable(event);
    }
  });
  document.addEventListener("click", (event) => {
    const opener = within(event, "[data-opens]");
    if (opener) openDialog(one(document, `#${opener.dataset.opens}`));
    if (event.target instanceof HTMLDialogElement) {
      const { left, right, top, bottom } = event.target.getBoundingClientRect();
      const { clientX: x, clientY: y } = event;
      if (x < left || x > right || y < top || y > bottom) event.target.close();
    }
  });
}
