import { one, within } from "../dom.js";
import { emit } from "../events.js";

const app = one(document, "#app");
const dialogs = [...app.querySelectorAll("dialog")];
const menu = /** @type {HTMLDialogElement} */ (one(app, "#menu"));

export function closeDialogs() {
  for (const dialog of dialogs) dialog.close();
  closed();
}

/** @param {HTMLElement} dialog */
export function openDialog(dialog) {
  for (const other of dialogs) if (other !== dialog) other.close();
  if (dialog instanceof HTMLDialogElement && !dialog.open) {
    // A dialog that closes gives the focus back to whatever had it. On the button that opened it, Enter would open it
    // again, where it should mean Ready.
    one(app, ".table").focus({ preventScroll: true });
    dialog.showModal();
  }
  app.classList.add("behind");
  emit("dialog", dialog.id);
}

function closed() {
  if (!dialogs.some(({ open }) => open)) app.classList.remove("behind");
}

app.addEventListener("close", closed, true);
app.addEventListener("click", (event) => {
  const opener = within(event, "[data-opens]");
  if (opener) {
    event.preventDefault();
    openDialog(one(app, `#${opener.dataset.opens}`));
  } else if (within(event, "#menu [data-do]:not(:has(.switch))")) {
    // What was chosen happens at the table. It may yet open a dialog of its own, so only the menu is closed.
    menu.close();
  } else if (event.target instanceof HTMLDialogElement) {
    const { left, right, top, bottom } = event.target.getBoundingClientRect();
    if (event.clientX < left || event.clientX > right || event.clientY < top || event.clientY > bottom) closeDialogs();
  }
});
