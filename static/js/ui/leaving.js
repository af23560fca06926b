// Leaving a table for a page that needs the network, and forgetting this browser.

import { one, page, within } from "../dom.js";
import { upload } from "../transport/saves.js";
import { post, reach } from "../transport/site.js";
import { emptyStorage } from "../transport/store.js";
import { withoutLanguage } from "./language.js";

const form = /** @type {HTMLFormElement} */ (one(document, "#post"));
let going = false;

// It goes only if the site answers, and with fresh cookies. Otherwise the page says so, and stays.
addEventListener("click", async (event) => {
  const control = within(event, "#app [data-online]");
  if (!control || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (going) return;
  going = true;
  one(form, "[name=next]").setAttribute("value", withoutLanguage(location.pathname) + location.search);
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

addEventListener("click", async (event) => {
  const button = within(event, "[data-forgets]");
  if (!button) return;
  // An upload that arrived after the forgetting would bring its round back.
  await upload();
  const response = await post(page.dataset.forgetUrl, new URLSearchParams({ scope: button.dataset.forgets ?? "" }));
  if (response?.status === 409) {
    one(document, "#forget-warning").hidden = true;
    one(document, "#forget-scope").hidden = false;
    one(document, "#forget-scope button").focus();
  }
  if (!response?.ok) return;
  emptyStorage();
  location.replace(page.dataset.homeUrl ?? "");
});
