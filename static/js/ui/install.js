// Keeping the site for offline use, and moving to a new release between rounds.

/** @import { Game } from "../game.js" */

const page = document.documentElement;

/** @param {() => Game | null} game The one in a page that was kept, which is the kind that must be reloaded. */
export function install(game) {
  const workers = navigator.serviceWorker;
  if (!workers || !page.dataset.release) return;
  let outdated = false;
  const register = () => workers.register(`/sw.js?language=${page.lang}`).catch(() => null);
  if (document.readyState === "complete") register();
  else addEventListener("load", register);
  document.addEventListener("release", () => register().then((installed) => installed?.update().catch(() => null)));

  let begun = false;
  function reload() {
    const now = outdated && game()?.table.isConnected && !document.querySelector("dialog[open]");
    if (now) location.reload();
    return now;
  }
  workers.onmessage = ({ data }) => {
    outdated = data.release !== page.dataset.release;
    const phase = game()?.picture.state?.phase;
    if (phase === "waiting" || (phase === "paused" && !begun)) reload();
  };
  document.addEventListener("deal", (event) => reload() && event.preventDefault());
  new MutationObserver(() => {
    begun ||= page.classList.contains("under-way");
  }).observe(page, { attributeFilter: ["class"] });
}
