// The one emitter, by which the game and the page's other parts tell each other what has happened.

/** @import { Events } from "./types.js" */

/** @type {Set<{name: string, listener: Function}>} */
const listeners = new Set();

/** @type {<Name extends keyof Events>(name: Name, listener: (...news: Events[Name]) => void, until?: AbortSignal) => void} */
export function on(name, listener, until) {
  const entry = { name, listener };
  listeners.add(entry);
  until?.addEventListener("abort", () => listeners.delete(entry));
}

/** @type {<Name extends keyof Events>(name: Name, ...news: Events[Name]) => void} */
export function emit(name, ...news) {
  for (const entry of [...listeners]) if (entry.name === name) entry.listener(...news);
}
