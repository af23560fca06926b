// What a failed request does: the page stays as it was, one notice says why, and the person can try again.

import { one, within } from "../dom.js";
import { reach } from "../transport/site.js";
import { isBackground, news, onHtmx } from "./htmx.js";

/** @typedef {{elt: HTMLElement, verb: string, path: string, formData: FormData}} Request */

/** The same request would only be refused again. */
const FINAL = [400, 404, 409, 410];

/** @type {{request: Request, text: string, notice: HTMLElement} | null} */
let shown = null;

/** @param {XMLHttpRequest} xhr A proxy's own page is not for showing. */
const isOurs = (xhr) => Boolean(xhr.getResponseHeader("Speed-Release"));

/** @param {XMLHttpRequest} xhr A view may ask for its refusal to be swapped in, as a form with its fault. */
const isForShowing = (xhr) => isOurs(xhr) && (xhr.status < 400 || Boolean(xhr.getResponseHeader("HX-Reswap")));

/** @type {(xhr: XMLHttpRequest) => string} */
function reasonOf(xhr) {
  if (xhr.getResponseHeader("Speed-Busy")) return xhr.responseText;
  if (!isOurs(xhr)) return gettext("The site did not answer. Check your network and try again.");
  const answer = new DOMParser().parseFromString(xhr.responseText, "text/html");
  return (
    answer.querySelector("[data-message], form [role=alert]")?.textContent?.trim() ??
    gettext("That did not work, and nothing has changed. Please try again.")
  );
}

function dismiss() {
  shown?.notice.remove();
  shown = null;
}

/** @param {Request} request */
function repeat({ elt, verb, path, formData }) {
  // An update may have replaced the control since it was pressed.
  const from = elt.isConnected ? { source: elt } : { source: document.body, swap: "none" };
  htmx.ajax(verb, path, { ...from, values: Object.fromEntries(formData) }).catch(() => null);
}

/** @type {(request: Request, xhr: XMLHttpRequest) => void} */
function explain(request, xhr) {
  const text = reasonOf(xhr);
  const repeatsItself = isBackground(request.elt);
  if (repeatsItself && shown?.request.elt === request.elt && shown.text === text) return;
  dismiss();
  const { content } = /** @type {HTMLTemplateElement} */ (one(document, "#failure"));
  const notice = one(document.importNode(content, true), ".failure");
  one(notice, "p").textContent = text;
  one(notice, "[data-again]").hidden = repeatsItself || (isOurs(xhr) && FINAL.includes(xhr.status));
  notice.addEventListener("click", (event) => {
    if (within(event, "button")) notice.remove();
    if (within(event, "[data-again]")) repeat(request);
  });
  // An open dialog makes the rest of the page inert.
  const dialog = document.querySelector("dialog[open]");
  dialog?.addEventListener("close", () => notice.remove(), { once: true });
  if (dialog) dialog.prepend(notice);
  else document.body.append(notice);
  shown = { request, text, notice };
}

onHtmx("beforeSwap", (swap) => {
  swap.shouldSwap &&= isForShowing(swap.xhr);
});

// htmx's own events are lost when an update has replaced the control meanwhile, so this listens to the request itself.
onHtmx("beforeSend", (sending) => {
  const { xhr, requestConfig: request } = sending;
  // Without this htmx logs an error for every request that is cut off, as one is when its page moves on to a match.
  sending.error = "";
  function failed() {
    reach();
    // The news is fetched again when the site is back, and nobody is waiting for it.
    if (request.elt !== news) explain(request, xhr);
  }
  function answered() {
    if (!isForShowing(xhr)) failed();
    else if (!isBackground(request.elt) || shown?.request.elt === request.elt) dismiss();
  }
  xhr.addEventListener("load", answered);
  xhr.addEventListener("error", failed);
  xhr.addEventListener("timeout", failed);
});
