// Puts a presentation into the page. It decides nothing: present/page.js does.

/** @import { Part, Parts, Presentation, Result } from "../types.js" */

import { all, one, set, write } from "../dom.js";

const TITLE = document.title;

/** @type {(app: HTMLElement, presentation: Presentation) => void} */
export function draw(app, presentation) {
  const { status, urgent, title, sides, result, offer } = presentation;
  const table = one(app, ".table");
  /** @type {(selector: string, text: string) => void} Not every kind of page has every line. */
  function say(selector, text) {
    for (const line of all(table, selector)) write(line, text);
  }
  drawParts(app, presentation.parts);
  say(".say p", status);
  one(table, ".say").classList.toggle("urgent", urgent);
  say("[data-part=level]", presentation.level);
  say("[data-part=search] p", presentation.search);
  say("[data-part=request] p", presentation.request);
  write(one(document, "title"), title ? `${title} · Speed` : TITLE);
  sides.forEach(({ name, detail, presence }, side) => {
    const who = one(table, side ? ".who.top" : ".who.bottom");
    write(one(who, "strong"), name);
    write(one(who, "small"), detail);
    if (presence) set(who, "data-presence", presence);
    else who.removeAttribute("data-presence");
  });
  if (result) drawResult(one(table, "[data-result]"), result);
  say("[data-part=offer] p", offer?.text ?? "");
  say("[data-part=accept-offer], [data-part=accept-level]", offer?.accept ?? "");
  for (const button of all(table, "[data-part=accept-level]")) set(button, "value", offer?.level ?? "");
}

/** @type {(app: HTMLElement, parts: Parts) => void} */
function drawParts(app, parts) {
  for (const element of all(app, "[data-part]")) {
    const part = parts[/** @type {Part} */ (element.dataset.part)];
    element.toggleAttribute("hidden", !part);
    if (typeof part !== "object") continue;
    set(element, "aria-pressed", part.pressed);
    element.toggleAttribute("disabled", Boolean(part.disabled));
  }
}

/** @type {(panel: HTMLElement, result: Result) => void} */
function drawResult(panel, { outcome, won, detail, news, next }) {
  for (const heading of all(panel, "h2, .mirror b")) write(heading, outcome);
  for (const line of all(panel, ".time, .mirror span")) write(line, detail);
  write(one(panel, ".news"), news);
  write(one(panel, ".next"), next);
  panel.classList.toggle("won", won);
}
