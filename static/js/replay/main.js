/** @import { Scene } from "../types.js" */

import { Board } from "../board/board.js";
import { rankName } from "../board/faces.js";
import { all, fill, one, seconds, within, write } from "../dom.js";
import { withSide } from "../engine/cards.js";
import { on } from "../events.js";

const CHART_WIDTH = 286; // as in charts.py
const LINE_MS = 1100;

/** @type {(root: HTMLElement, signal: AbortSignal) => void} Playback, on the game's own board. */
function review(root, signal) {
  const table = one(root, ".table");
  const board = new Board(table);
  /** @type {(Scene & {at: number})[]} */
  const frames = JSON.parse(table.dataset.frames ?? "[]");
  const last = frames.length - 1;
  const scrubber = /** @type {HTMLInputElement} */ (one(table, "input"));
  const line = one(table, ".status");
  const [play, pause, back, forward, playOn] = ["play", "pause", "back", "on", "play-on"].map((name) =>
    one(table, `[data-do=${name}]`),
  );
  const path = playOn.getAttribute("href");
  const below = playOn.dataset.seat;
  let step = -1;
  let timer = 0;
  let naming = 0;
  const shared = one(root, "[data-shared] input");

  /** @type {(wanted: number, seat?: string) => void} */
  function show(wanted, seat = below) {
    const next = Math.max(0, Math.min(last, wanted));
    const frame = frames[next];
    board.draw({ ...frame, dealt: step < 0, flipped: frame.flipped && next === step + 1 });
    board.mark([]);
    step = next;
    scrubber.value = String(step);
    shared.setAttribute("value", atThisStep(shared.getAttribute("value") ?? ""));
    // Translators: Under a replay's cards. %(move)s and %(moves)s are numbers, and %(time)s is such as "12.5 s".
    const text = gettext("Move %(move)s of %(moves)s · %(time)s");
    line.textContent = fill(text, { move: step, moves: last, time: seconds(frame.at) });
    playOn.setAttribute("href", `${path}?seat=${seat}&from=${step}`);
    playOn.classList.toggle("elsewhere", step === last);
    one(root, ".cursor").style.transform = `translateX(${(CHART_WIDTH * frame.at) / (frames[last].at || 1)}px)`;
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
    const next = () => {
      show(step + 1);
      run(true);
    };
    timer = setTimeout(next, frames[step + 1].at - frames[step].at);
  }

  /** @type {(wanted: number, seat?: string) => void} */
  function stopAt(wanted, seat) {
    show(wanted, seat);
    run(false);
    clearTimeout(naming);
    naming = setTimeout(nameMoment, 300); // Safari refuses an address that changes too often.
  }

  /** An address that is copied from the browser opens at this moment, from this side. */
  function nameMoment() {
    if (!signal.aborted) history.replaceState(null, "", atThisStep(table.dataset.path ?? ""));
  }

  /** @param {string} address It names a seat, and perhaps another step. */
  function atThisStep(address) {
    const [withSeat] = address.split("&");
    return step ? `${withSeat}&step=${step}` : withSeat;
  }

  /** The coach calls a card what its face shows. */
  function nameRanks() {
    for (const rank of all(root, "[data-rank]")) write(rank, rankName(rank.dataset.rank ?? ""));
  }

  /** @type {(scene: Scene, cards: string[], piles: string, laid?: number) => void} The better line, card by card. */
  function showLine(scene, cards, piles, laid = 0) {
    if (laid === piles.length) return;
    timer = setTimeout(() => {
      const [card, pile] = [cards[laid], Number(piles[laid])];
      const hands = scene.hands.map((hand) => hand.map((each) => (each === card ? null : each)));
      const after = { ...scene, hands, centre: withSide(scene.centre, pile, card), flipped: false };
      board.draw(after);
      const texts = [
        // Translators: Under a replay's cards, while a better order is shown. %(card)s and %(cards)s are numbers.
        gettext("The better order: card %(card)s of %(cards)s goes on the left."),
        // Translators: Under a replay's cards, while a better order is shown. %(card)s and %(cards)s are numbers.
        gettext("The better order: card %(card)s of %(cards)s goes on the right."),
      ];
      line.textContent = fill(texts[pile], { card: laid + 1, cards: cards.length });
      showLine(after, cards, piles, laid + 1);
    }, LINE_MS);
  }

  play.onclick = () => {
    show(step === last ? 0 : step);
    run(true);
  };
  pause.onclick = () => run(false);
  back.onclick = () => stopAt(step - 1);
  forward.onclick = () => stopAt(step + 1);
  scrubber.oninput = () => stopAt(scrubber.valueAsNumber);
  /** @param {KeyboardEvent} event */
  function press(event) {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (by && !(event.altKey || event.metaKey || event.ctrlKey || within(event, "input"))) stopAt(step + by);
  }
  addEventListener("keydown", press, { signal });
  signal.addEventListener("abort", () => clearTimeout(timer));
  for (const moment of all(root, "[data-step]")) {
    moment.onclick = () => {
      const { marks = "", piles = "", seat } = moment.dataset;
      table.scrollIntoView({ block: "nearest" });
      stopAt(Number(moment.dataset.step), seat);
      board.mark(marks.split(" "));
      showLine(frames[step], marks.split(" "), piles);
    };
  }
  on("prefs", nameRanks, signal);
  nameRanks();
  show(Number.parseInt(new URLSearchParams(location.search).get("step") ?? "", 10) || 0);
  nameMoment();
}

/** A review comes with its own page, or htmx puts it in place of a table. Either way, this element starts it. */
class Review extends HTMLElement {
  #life = new AbortController();

  connectedCallback() {
    review(this, this.#life.signal);
  }

  disconnectedCallback() {
    this.#life.abort();
  }
}
if (!customElements.get("speed-review")) customElements.define("speed-review", Review);
