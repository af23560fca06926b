import { all, one, within } from "../dom.js";
import { prepareLinks } from "./share.js";

const app = one(document, "#app");
const dialogs = [...app.querySelectorAll("dialog")];

export function closeDialogs() {
  for (const dialog of dialogs) dialog.close();
}

/** @param {HTMLElement} dialog */
export function openDialog(dialog) {
  for (const other of dialogs) if (other !== dialog) other.close();
  if (dialog instanceof HTMLDialogElement && !dialog.open) dialog.showModal();
  all(dialog, "[autofocus]")[0]?.focus();
  app.classList.add("behind");
  document.dispatchEvent(new CustomEvent("dialog", { detail: dialog.id }));
}

/** Whatever HTMX puts into the sheet is shown, and so is its failure to fetch anything. */
export function watchDialogs() {
  const body = one(app, "#sheet-body");
  const show = () => {
    prepareLinks(body);
    openDialog(one(app, "#sheet"));
  };
  const unreachable = () => {
    body.innerHTML = one(app, "#unreachable").innerHTML;
    show();
  };
  body.addEventListener("htmx:afterSwap", show);
  app.addEventListener("htmx:sendError", unreachable);
  app.addEventListener("htmx:timeout", unreachable);
  app.addEventListener("htmx:beforeSwap", (event) => {
    // A proxy's own error page is not for showing.
    if (/** @type {CustomEvent} */ (event).detail.serverResponse.includes('id="sheet-title"')) return;
    event.preventDefault();
    unreachable();
  });
  app.addEventListener("click", (event) => {
    const opener = within(event, "[data-opens]");
    if (opener) {
      event.preventDefault();
      openDialog(one(app, `#${opener.dataset.opens}`));
    } else if (event.target instanceof HTMLDialogElement) {
      const { left, right, top, bottom } = event.target.getBoundingClientRect();
      const { clientX: x, clientY: y } = event;
      if (x < left || x > right || y < top || y > bottom) event.target.close();
    }
  });
  // Back on the button that opened it, Enter would open it again.
  const closed = () => {
    if (dialogs.some(({ open }) => open)) return;
    app.classList.remove("behind");
    one(app, ".table").focus({ preventScroll: true });
  };
  const watcher = new MutationObserver(closed);
  for (const dialog of dialogs) watcher.observe(dialog, { attributeFilter: ["open"] });
}
