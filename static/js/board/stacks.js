// A deck or a reserve: its top card, the edge of each card under that, and the count.

import { all, one, set, write } from "../dom.js";

/** @param {HTMLElement} stack */
export const topOf = (stack) => one(stack, ".back");

/** @type {(stack: HTMLElement, count: number, label: string) => void} */
export function showStack(stack, count, label) {
  const figure = one(stack, "b");
  if (figure.textContent === String(count)) return;
  write(figure, String(count));
  set(stack, "aria-label", interpolate(label, [count]));
  stack.classList.toggle("empty", count === 0);
  stack.style.setProperty("--count", String(count));

  const edges = all(stack, ".edge");
  const wanted = Math.max(0, count - 1);
  for (const edge of edges.slice(wanted)) edge.remove();
  for (let place = edges.length; place < wanted; place++) {
    const edge = document.createElement("i");
    edge.className = "edge";
    edge.style.setProperty("--place", String(place));
    topOf(stack).before(edge);
  }
}
