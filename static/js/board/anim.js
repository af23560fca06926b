// A card is put in its place at once and only drawn as travelling, so nothing waits for an animation.

export const PLAY_MS = 120;
export const DRAW_MS = 190;
export const FLIP_MS = 220;
export const RETURN_MS = 240;

const calm = matchMedia("(prefers-reduced-motion: reduce)");
/** @type {WeakMap<HTMLElement, Animation>} Asking the element would have the page restyled first. */
const running = new WeakMap();

/**
 * @param {HTMLElement} element
 * @param {string[]} transforms
 * @param {number} duration
 * @param {number} [delay]
 */
function move(element, transforms, duration, delay = 0) {
  if (calm.matches) return null;
  const easing = "cubic-bezier(.2, .7, .3, 1)";
  const animation = element.animate({ transform: transforms }, { duration, delay, easing, fill: "backwards" });
  running.set(element, animation);
  return animation;
}

/** @param {HTMLElement} element */
export function halt(element) {
  element.style.transform = "";
  element.classList.remove("held");
  running.get(element)?.cancel();
}

/**
 * Draw a card as arriving at `to` from `from`.
 * @type {(element: HTMLElement, from: DOMRect, to: DOMRect,
 *   how?: {duration?: number, delay?: number, turning?: boolean}) => Animation | null}
 */
export function fly(element, from, to, { duration = PLAY_MS, delay = 0, turning = false } = {}) {
  halt(element);
  if (!to.height) return null;
  const x = from.x + from.width / 2 - to.x - to.width / 2;
  const y = from.y + from.height / 2 - to.y - to.height / 2;
  const scale = from.height / to.height || 1;
  const start = `translate(${x}px, ${y}px) scale(${turning ? 0.05 : scale}, ${scale})`;
  return move(element, [start, "none"], duration, delay);
}

/** @type {(element: HTMLElement, from?: DOMRect, to?: DOMRect) => void} Back to its slot, over its neighbours. */
export function slideBack(element, from = element.getBoundingClientRect(), to) {
  const home = to ?? (element.parentElement ?? element).getBoundingClientRect();
  const animation = fly(element, from, home, { duration: RETURN_MS });
  if (!animation) return;
  element.classList.add("returning");
  animation.onfinish = animation.oncancel = () => element.classList.remove("returning");
}

/** @param {HTMLElement} element */
export function shake(element) {
  halt(element);
  move(element, ["translateX(-7%)", "translateX(7%)", "translateX(-4%)", "translateX(3%)", "none"], 320);
}

/** @param {HTMLElement} element */
export function pop(element) {
  move(element, ["scale(1.5)", "none"], 260);
}
