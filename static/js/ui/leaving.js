// Leaving a table for a page that needs the network, and forgetting this browser.

import { one, page, within } from "../dom.js";
import { post, reach } from "../transport/site.js";
import { session, store } from "../transport/store.js";

const form = /** @type {HTMLFormElement} */ (one(document, "#post"));
let going = false;

// It goes only if the site answers, and with fresh cookies. Otherwise the page says so, and stays.
addEventListener("click", async (event) => {
  const control = within(event, "#app [data-online]");
  if (!control || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (going) return;
  going = true;
  one(form, "[name=next]").setAttribute("value", location.pathname.replace("/ru/", "/") + location.search);
  going = await reach();
  if (!going) return;
  if (control instanceof HTMLAnchorElement) return location.assign(control.href);
  // The button is copied into the form by hand, since Safari has `requestSubmit` only from 16.
  const { name, value, formAction } = /** @type {HTMLButtonElement} */ (control);
  form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  Object.assign(form, { action: formAction }).submit();
});
addEventListener("pageshow", () => {
  going = false;
});

one(document, "[data-forgets]").onclick = async () => {
  if (!(await post(page.dataset.forgetUrl))?.ok) return;
  for (const each of [store, session]) for (const key of each.keys("speed")) each.remove(key);
  location.replace(page.dataset.homeUrl ?? "");
};
