/** @import { Listener, Transport } from "./types.js" */

import { watchKeys } from "./board/keys.js";
import { watchPointers } from "./board/pointer.js";
import { all, one, set, within } from "./dom.js";
import { numbers } from "./engine/numbers.js";
import { Game } from "./game.js";
import { Lesson } from "./transport/lesson.js";
import { Challenge, Saved } from "./transport/local.js";
import { upload } from "./transport/saves.js";
import { fetchNews, token } from "./transport/site.js";
import { Socket } from "./transport/socket.js";
import { watchControls } from "./ui/controls.js";
import { closeDialogs, watchDialogs } from "./ui/dialogs.js";
import { install } from "./ui/install.js";
import { showPrefs } from "./ui/prefs.js";
import { watchProgress } from "./ui/progress.js";
import { closeReview, openReview } from "./ui/reviewing.js";
import { allowSound, watchSounds } from "./ui/sound.js";
import { awaitFriends, seekStranger, watchWays } from "./ui/ways.js";

if (!("structuredClone" in window && "HTMLDialogElement" in window)) one(document, ".too-old").classList.add("now");
Object.assign(numbers, JSON.parse(one(document, "#numbers").dataset.numbers ?? ""));

const app = one(document, "#app");
const blank = /** @type {HTMLElement} */ (one(app, ".table").cloneNode(true));
const { socket, challenge, watch } = blank.dataset;
/** Its address says which game it is, so one page serves all three with no network. */
const solo = !socket && !challenge;
const opened = location.pathname;
const known = "known" in app.dataset;

/** @type {(mode: string, listener: Listener, signal: AbortSignal) => Transport} */
function transport(mode, listener, signal) {
  if (socket) return new Socket(socket, { watch: watch ? "1" : "former", signals: "1" }, listener, signal);
  if (challenge) return new Challenge(JSON.parse(challenge), listener, signal);
  return mode === "local" || mode === "computer"
    ? new Saved(mode, known, listener, signal)
    : new Lesson(listener, signal);
}

/** @param {string} mode Bring the table in the page to life. */
function mount(mode) {
  const life = new AbortController();
  const { signal } = life;
  const table = one(app, ".table");
  table.dataset.mode = mode;
  const game = new Game(table, (listener) => transport(mode, listener, signal), signal);
  watchPointers(game, signal);
  watchKeys(game, signal);
  watchSounds(game);
  watchProgress(game);
  watchControls(game, app, signal);
  for (const link of all(app, "nav a"))
    set(link, "aria-current", solo && link.dataset.modeLink === mode ? "page" : false);
  return { game, life, mode };
}

const wanted = () => (location.hash === "#learn" ? "lesson" : location.pathname === "/local/" ? "local" : "computer");
let current = mount(solo ? wanted() : (blank.dataset.mode ?? ""));
let search = new AbortController();

/** Make the page agree with its address. */
function follow() {
  const path = location.pathname;
  if (path.startsWith("/replay/") && !challenge) return openReview(app, current.game, path);
  closeReview();
  const [strip] = all(app, ".seeking");
  if (solo ? path === "/stranger/" && !strip : path !== opened) return location.reload();
  search.abort();
  search = new AbortController();
  const seeking = app.classList.toggle("with-strip", path === "/stranger/");
  strip?.toggleAttribute("hidden", !seeking);
  if (seeking) seekStranger(strip, () => current.game, search.signal);
  if (!solo || wanted() === current.mode) return;
  current.life.abort();
  one(app, ".table").replaceWith(blank.cloneNode(true));
  current = mount(wanted());
  current.game.table.focus({ preventScroll: true });
}

app.addEventListener("click", (event) => {
  const link = within(event, solo ? "[data-mode-link], [data-do=replay]" : "[data-do=replay]");
  const address = link?.getAttribute("href");
  if (!link || !address || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  closeDialogs();
  if (link.dataset.do === "replay") return openReview(app, current.game, address);
  if (address !== location.pathname + location.hash) history.pushState(null, "", address);
  follow();
  current.game.table.focus({ preventScroll: true });
});
addEventListener("popstate", follow);
// A page that was kept in memory since before Forget would show what has been deleted.
const tokenAtFirst = token();
addEventListener("pageshow", (event) => event.persisted && (token() === tokenAtFirst ? follow() : location.reload()));
// Someone who came by the Russian address and stays goes on in Russian.
if (opened === "/ru/") {
  const remember = () => {
    // biome-ignore lint/suspicious/noDocumentCookie: older browsers have no other way
    document.cookie = "django_language=ru; path=/; max-age=34560000; samesite=lax";
  };
  for (const type of ["click", "keydown"]) addEventListener(type, remember, { once: true, capture: true });
}

showPrefs();
follow();
watchDialogs();
watchWays(app);
allowSound();
install(() => (solo ? current.game : null));
if (blank.dataset.mode !== "online") {
  awaitFriends(one(app, ".arrival"));
  fetchNews().then(upload);
} else upload();
document.addEventListener("online", upload);
