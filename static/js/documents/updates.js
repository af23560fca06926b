// A part that arrives unasked leaves alone what the person was doing: their focus, their text, what they opened or closed.

import { all } from "../dom.js";
import { isBackground, news, onHtmx } from "./htmx.js";
import { afterPress, isPressing } from "./presses.js";

/** What tells one control from another when it has no id. */
const TELLING = ["name", "href", "formaction", "hx-post", "hx-get", "hx-vals", "data-do", "aria-label"];
const FIELDS = "input.text, input:not([type]), input[type=text], textarea";

/** @type {Map<string, Element>} The latest call from each of the player's parties. */
const partyCalls = new Map();

/** @type {(element: Element) => string} */
function likeness(element) {
  const value = element instanceof HTMLButtonElement ? element.value : "";
  return element.id || JSON.stringify([element.tagName, value, ...TELLING.map((name) => element.getAttribute(name))]);
}

/** @type {(element: Element, root: ParentNode) => HTMLElement | undefined} */
const twinOf = (element, root) => all(root, element.tagName).find((each) => likeness(each) === likeness(element));

/** @type {(old: HTMLInputElement, twin: HTMLInputElement, focused: boolean) => void} */
function carryText(old, twin, focused) {
  const typed = old.value !== old.defaultValue;
  if (typed && !twin.readOnly) twin.value = old.value;
  if (focused) twin.setSelectionRange(old.selectionStart, old.selectionEnd);
}

/** @param {HTMLElement} target It is about to be replaced, or its content is. */
function carryOver(target) {
  const focused = target.contains(document.activeElement) ? document.activeElement : null;
  const fields = all(target, FIELDS);
  if (!focused && !fields.length) return;
  queueMicrotask(() => {
    const successor = target.isConnected ? target : (document.getElementById(target.id) ?? document);
    if (focused && !focused.isConnected) twinOf(focused, successor)?.focus({ preventScroll: true });
    for (const field of fields) {
      const twin = twinOf(field, successor);
      if (twin && twin !== field) carryText(Object(field), Object(twin), field === focused);
    }
  });
}

/** @param {Element} call All of a player's parties share one notice, which the most urgent gets. */
function mostUrgent(call) {
  const urgency = (/** @type {Element} */ each) => Number(each.getAttribute("data-urgency"));
  partyCalls.set(call.getAttribute("data-party-code") ?? "", call);
  return [...partyCalls.values()].sort((first, second) => urgency(second) - urgency(first))[0].cloneNode(true);
}

/**
 * Leaves out the parts that this page has no place for just now, such as the table's while a review is open.
 * @type {(html: string, parts: string) => string}
 */
export function withPlaces(html, parts) {
  const parsed = Object.assign(document.createElement("template"), { innerHTML: `<div>${html}</div>` });
  const root = /** @type {HTMLElement} */ (parsed.content.firstElementChild);
  for (const part of all(root, parts)) {
    const selector = part.getAttribute("hx-swap-oob")?.match(/:(.+)/)?.[1];
    if (!(selector ? document.querySelector(selector) : document.getElementById(part.id))) part.remove();
  }
  return root.innerHTML;
}

onHtmx("oobBeforeSwap", (swap) => {
  const { target, fragment } = swap;
  // htmx hands over a fragment when the element itself is replaced, and an element when only its content is.
  const whole = fragment instanceof DocumentFragment;
  if (whole && target.id === "party-call") fragment.replaceChildren(mostUrgent(fragment.children[0]));
  const incoming = whole ? fragment.children[0] : fragment;
  if (whole && target.matches(".closed") && incoming.textContent === target.textContent)
    incoming.classList.add("closed");
  for (const opened of all(target, "details[open][id]")) twinOf(opened, incoming)?.setAttribute("open", "");
  const unchanged = whole ? incoming.isEqualNode(target) : incoming.innerHTML === target.innerHTML;
  if (unchanged) swap.shouldSwap = false;
  else carryOver(target);
});

onHtmx("beforeSwap", (swap) => {
  const source = swap.requestConfig.elt;
  if (!swap.shouldSwap || !isBackground(source)) return;
  if (isPressing()) {
    // A poll asks again by itself.
    swap.shouldSwap = false;
    if (source === news) afterPress(() => htmx.trigger(news, "refresh"));
    return;
  }
  swap.serverResponse = withPlaces(swap.serverResponse, "[hx-swap-oob]");
  carryOver(swap.target);
});
