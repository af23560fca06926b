// The screen stays on while someone waits or plays, and for the length of a round the table stays in view.

import { page } from "../dom.js";

/** @type {Set<string>} Why the screen should stay on. */
const reasons = new Set();
/** @type {WakeLockSentinel | null} */
let lock = null;
let asking = false;

/** The lock is missing before Safari 16.4 and Firefox 126, and on plain http. The screen then dims if left untouched. */
async function settleLock() {
  if (asking) return;
  if (reasons.size && !document.hidden && (!lock || lock.released)) {
    asking = true;
    lock = (await navigator.wakeLock?.request("screen").catch(() => null)) ?? null;
    asking = false;
  }
  if (!reasons.size || document.hidden) {
    lock?.release();
    lock = null;
  }
}

/** @type {(wanted: boolean, reason?: string) => void} The screen stays on for as long as any reason holds. */
export function keepAwake(wanted, reason = "round") {
  if (wanted === reasons.has(reason)) return;
  if (wanted) reasons.add(reason);
  else reasons.delete(reason);
  settleLock();
}

/** @type {(table: HTMLElement, wanted: boolean) => boolean} Says whether the hold has just begun. */
export function holdScreen(table, wanted) {
  if (page.classList.contains("under-way") === wanted) return false;
  page.classList.toggle("under-way", wanted);
  // With very large text the table is taller than the screen, and must still scroll.
  const fits = wanted && table.getBoundingClientRect().bottom + scrollY <= innerHeight + 1;
  page.classList.toggle("pinned", fits);
  keepAwake(wanted);
  // A notice that can wait does not interrupt play.
  if (wanted)
    for (const notice of table.querySelectorAll("#way-back, #seat-call, [data-can-wait]"))
      notice.closest(".over")?.classList.add("closed");
  if (fits) scrollTo(0, 0);
  else if (wanted) table.querySelector(".hand.bottom")?.scrollIntoView({ block: "nearest" });
  if (wanted) getSelection()?.removeAllRanges();
  return wanted;
}

// The browser lets go of the lock when the page is hidden, and WebKit grants one only within a press.
document.addEventListener("visibilitychange", settleLock);
for (const press of ["pointerup", "keydown"]) addEventListener(press, settleLock);
