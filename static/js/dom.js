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

/** @type {(element: Element, text: string) => void} Rewriting the same words would have them laid out and read again. */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @type {(element: Element, name: string, value: unknown) => void} */
export function set(element, name, value) {
  if (element.getAttribute(name) !== String(value)) element.setAttribute(name, String(value));
}

/** @type {(ms: number, digits?: number) => string} */
export function seconds(ms, digits = 1) {
  const format = { minimumFractionDigits: digits, maximumFractionDigits: digits };
  return interpolate(gettext("%s s"), [(ms / 1000).toLocaleString(document.documentElement.lang, format)]);
}

/** For a page with a player's own history, which the browser may have kept in memory since before Forget. */
export function reloadOnReturn() {
  addEventListener("pageshow", (event) => event.persisted && location.reload());
}

/** @param {ParentNode} root In the reader's own time zone. */
export function localTimes(root) {
  for (const time of root.querySelectorAll("time")) {
    time.textContent = new Date(time.dateTime).toLocaleString(document.documentElement.lang, {
      ...{ day: "numeric", month: "short", hour: "numeric", minute: "2-digit" },
    });
  }
}
