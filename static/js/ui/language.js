// A public page has an address in each language, which begins with that language's code.

import { page } from "../dom.js";
import { post } from "../transport/site.js";

const PREFIX = `/${page.lang}/`;

/** @type {(path: string) => string} The address of the same page that follows the visitor's choice. */
export const withoutLanguage = (path) => (path.startsWith(PREFIX) ? path.slice(PREFIX.length - 1) : path);

// Someone who came by such an address and stays goes on in its language.
if (location.pathname.startsWith(PREFIX)) {
  const remember = () => post(page.dataset.languageUrl, new URLSearchParams({ language: page.lang }));
  for (const type of ["click", "keydown"]) addEventListener(type, remember, { once: true, capture: true });
}
