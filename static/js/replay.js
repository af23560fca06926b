/** @import { Scene } from "./types.js" */

import { Board } from "./board/board.js";
import { all, one, seconds, within } from "./dom.js";
import { showPrefs } from "./ui/prefs.js";
import { prepareLinks } from "./ui/share.js";

const CHART_WIDTH = 310;

const table = one(document, ".table");
const board = new Board(table);
/** @type {(Scene & {at: number})[]} */
const frames = JSON.parse(table.dataset.frames ?? "[]");
const last = frames.length - 1;
const scrubber = /** @type {HTMLInputElement} */ (one(table, "input"));
const [play, pause, back, on] = ["play", "pause", "back", "on"].map((name) => one(table, `[data-do=${name}]`));
let step = -1;
let timer = 0;

/** @param {number} wanted */
function show(wanted) {
  const next = Math.max(0, Math.min(last, wanted));
  const frame = frames[next];
  board.draw({ ...frame, dealt: step < 0, flipped: frame.flipped && next === step + 1 });
  board.mark([]);
  step = next;
  scrubber.value = String(step);
  one(table, ".status").textContent = interpolate(gettext("Move %s of %s · %s"), [step, last, seconds(frame.at)]);
  one(document, ".cursor").style.transform = `translateX(${(CHART_WIDTH * frame.at) / (frames[last].at || 1)}px)`;
}

/** @param {boolean} playing */
function run(playing) {
  clearTimeout(timer);
  const going = playing && step < last;
  const focused = document.activeElement === play || document.activeElement === pause;
  play.hidden = going;
  pause.hidden = !going;
  if (focused) (going ? pause : play).focus({ preventScroll: true });
  if (!going) return;
  timer = setTimeout(
    () => {
      show(step + 1);
      run(true);
    },
    frames[step + 1].at - frames[step].at,
  );
}

/** @param {number} wanted */
function stopAt(wanted) {
  show(wanted);
  run(false);
}

play.onclick = () => {
  if (step === last) show(0);
  run(true);
};
pause.onclick = () => run(false);
back.onclick = () => stopAt(step - 1);
on.onclick = () => stopAt(step + 1);
scrubber.oninput = () => stopAt(scrubber.valueAsNumber);
addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (by && !(event.altKey || event.metaKey || event.ctrlKey || within(event, "input"))) stopAt(step + by);
});
for (const moment of all(document, "[data-step]")) {
  moment.onclick = () => {
    table.scrollIntoView({ block: "nearest" });
    stopAt(Number(moment.dataset.step));
    board.mark(moment.dataset.marks?.split(" ") ?? []);
  };
}
showPrefs();
prepareLinks(document);
show(0);
