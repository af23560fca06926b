/** The root element. Its data attributes carry the release, the engine's numbers and the site's addresses. */
export const page = document.documentElement;

/** @type {(root: ParentNode, selector: string) => HTMLElement} An element that the template is known to have. */
export function one(root, selector) {
  const found = root.querySelector(selector);
  if (!found) throw new Error(`The page has no ${selector}`);
  return /** @type {HTMLElement} */ (found);
}

/** @type {(root: ParentNode, selector: string) => HTMLElement[]} */
export const all = (root, selector) => /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);

/** @type {(event: Event, selector: string) => HTMLElement | null} */
export const within = ({ target }, selector) => (target instanceof Element ? target.closest(selector) : null);

const ISOLATE = "\u2068";

/** @param {string} name Marks a person's name within a sentence, so that `write` puts it into a `bdi`. */
export const isolate = (name) => ISOLATE + name + ISOLATE;

/** @type {(element: Element, text: string) => void} Rewriting the same words would have them laid out and read again. */
export function write(element, text) {
  const parts = text.split(ISOLATE);
  if (element.textContent === parts.join("")) return;
  const isolated = (/** @type {string} */ textContent) => Object.assign(document.createElement("bdi"), { textContent });
  element.replaceChildren(...parts.map((part, index) => (index % 2 ? isolated(part) : part)));
}

/** @type {(element: Element, name: string, value: unknown) => void} */
export function set(element, name, value) {
  if (element.getAttribute(name) !== String(value)) element.setAttribute(name, String(value));
}

/**
 * Fills a message's `%s` with a value, or each `%(name)s` from an object.
 * @type {(text: string, ...values: (string | number | Record<string, string | number>)[]) => string}
 */
export const fill = (text, ...values) =>
  typeof values[0] === "object" ? interpolate(text, values[0], true) : interpolate(text, values);

/** @type {(choices: string[]) => string} Such as "6, 8, or 9", in the page's language. */
export const either = (choices) => new Intl.ListFormat(page.lang, { type: "disjunction" }).format(choices);

/** @param {() => void} work It runs once the next frame has been painted. */
export const afterPaint = (work) => requestAnimationFrame(() => setTimeout(work));

/** @type {(ms: number, digits?: number) => string} */
export function seconds(ms, digits = 1) {
  const format = { minimumFractionDigits: digits, maximumFractionDigits: digits };
  const figure = (Math.round(ms / 10 ** (3 - digits)) / 10 ** digits).toLocaleString(page.lang, format);
  // Translators: A time in seconds, such as "12.5 s". %s is the figure.
  return fill(gettext("%s s"), figure).replaceAll(" ", "\u00a0");
}

/** @param {ParentNode} root In the reader's own time zone. */
export function localTimes(root) {
  const format = /** @type {const} */ ({ day: "numeric", month: "short", hour: "numeric", minute: "2-digit" });
  for (const time of root.querySelectorAll("time"))
    write(time, new Date(time.dateTime).toLocaleString(page.lang, format));
}
