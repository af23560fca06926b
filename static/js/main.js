import { watchKeys } from "./board/keys.js";
import { watchPointers } from "./board/pointer.js";
import { one } from "./dom.js";
import { Game } from "./game.js";
import { watchControls } from "./ui/controls.js";
import { watchDialogs } from "./ui/dialogs.js";
import { showPrefs } from "./ui/prefs.js";
import { allowSound } from "./ui/sound.js";

const app = one(document, "#app");

/** Bring the table that is now in the page to life. Returns the way to end it. */
function mount() {
  const life = new AbortController();
  const { signal } = life;
  showPrefs();
  const game = new Game(one(app, ".table"), signal);
  watchPointers(game, signal);
  watchKeys(game, signal);
  watchControls(game, app, signal);

  // Nobody should be paired with a page that has gone.
  const seeking = app.querySelector("form.seeking");
  if (seeking instanceof HTMLFormElement) {
    const token = one(seeking, "input").getAttribute("value") ?? "";
    const leave = () => navigator.sendBeacon(seeking.action, new URLSearchParams({ csrfmiddlewaretoken: token }));
    addEventListener("pagehide", leave, { signal });
    signal.addEventListener("abort", leave);
  }
  return life;
}

let life = mount();
app.addEventListener("htmx:afterSwap", (event) => {
  if (event.target !== app) return;
  life.abort();
  life = mount();
  one(app, ".table").focus({ preventScroll: true });
});
watchDialogs();
allowSound();
addEventListener("load", () => navigator.serviceWorker?.register("/sw.js").catch(() => {}));
