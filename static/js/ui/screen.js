// For the length of a round the table stays in view, and the screen stays on.

import { page } from "../dom.js";

/** @type {Promise<WakeLockSentinel | null> | undefined} */
let lock;

/** @param {boolean} wanted WebKit grants it only within a press, so it is asked for on Ready. */
export function keepAwake(wanted) {
  if (wanted) {
    // It is missing before Safari 16.4 and Firefox 126, and on plain http. The screen then dims only if left untouched.
    lock ??= navigator.wakeLock?.request("screen").catch(() => null);
  } else {
    lock?.then((held) => held?.release());
    lock = undefined;
  }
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

// The browser lets go of it when the page is hidden.
document.addEventListener("visibilitychange", () => document.hidden && keepAwake(false));
