// A card is put in its place at once and only drawn as travelling, so nothing waits for an animation.

export const PLAY_MS = 120;
export const RETURN_MS = 240;

const calm = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * @param {HTMLElement} element
 * @param {string[]} transforms
 * @param {number} duration
 * @param {number} [delay]
 */
function move(element, transforms, duration, delay = 0) {
  if (calm.matches) return null;
  const easing = "cubic-bezier(.2, .7, .3, 1)";
  return element.animate({ transform: transforms }, { duration, delay, easing, fill: "backwards" });
}

/** @param {HTMLElement} element */
export function halt(element) {
  element.style.transform = "";
  element.classList.remove("held");
  for (const animation of element.getAnimations()) animation.cancel();
}

/**
 * Draw a card as arriving at its place from `from`.
 * @param {HTMLElement} element
 * @param {DOMRect} from
 * @param {{duration?: number, delay?: number, turning?: boolean}} [how]
 */
export function fly(element, from, { duration = PLAY_MS, delay = 0, turning = false } = {}) {
  halt(element);
  const to = (element.parentElement ?? element).getBoundingClientRect();
  const x = from.x + from.width / 2 - to.x - to.width / 2;
  const y = from.y + from.height / 2 - to.y - to.height / 2;
  const scale = from.height / to.height;
  const start = `translate(${x}px, ${y}px) scale(${turning ? 0.05 : scale}, ${scale})`;
  return move(element, [start, "none"], duration, delay);
}

/**
 * Back to its slot, over its neighbours.
 * @param {HTMLElement} element
 * @param {DOMRect} [from]
 */
export function slideBack(element, from = element.getBoundingClientRect()) {
  const animation = fly(element, from, { duration: RETURN_MS });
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
