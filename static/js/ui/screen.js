// For the length of a round the table stays in view, and the screen stays on.

/** @type {Promise<WakeLockSentinel | null> | undefined} */
let lock;

/**
 * Returns whether the hold has just begun.
 * @param {boolean} wanted
 */
export function holdScreen(wanted) {
  const page = document.documentElement;
  if (page.classList.contains("under-way") === wanted) return false;
  page.classList.toggle("under-way", wanted);
  if (wanted) {
    scrollTo(0, 0);
    getSelection()?.removeAllRanges();
    // Refused on plain http and on a low battery.
    lock = navigator.wakeLock?.request("screen").catch(() => null);
  } else {
    lock?.then((held) => held?.release());
  }
  return wanted;
}
