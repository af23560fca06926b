// htmx's events, and the request for news that every page makes.

import { one } from "../dom.js";

/** @type {(name: string, listener: (detail: any, target: HTMLElement) => void) => void} */
export function onHtmx(name, listener) {
  addEventListener(`htmx:${name}`, (event) =>
    listener(Object(event).detail, /** @type {HTMLElement} */ (event.target)),
  );
}

export const news = one(document, "#news");

/** @param {Element} source Whether its requests are made by the page itself, and not by a person. */
export const isBackground = (source) => source === news || source.matches("[hx-trigger*=every]");
