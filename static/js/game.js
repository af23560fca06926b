/** @import { Card, Kind, Listener, Move, Presentation, State, Transport, Viewer } from "./types.js" */

import { pop, shake, slideBack } from "./board/anim.js";
import { Board } from "./board/board.js";
import { afterPaint, one, set } from "./dom.js";
import { HIDDEN } from "./engine/cards.js";
import { emit, on } from "./events.js";
import { fitting, pileFor, predict, sides, underWay } from "./predict.js";
import { newViewer, present } from "./present/page.js";
import { Referee } from "./strict.js";
import { isOffline } from "./transport/site.js";
import { pref, setPref } from "./ui/prefs.js";
import { beaten, frozen, misfit } from "./ui/remarks.js";
import { keepAwake } from "./ui/screen.js";
import { sound } from "./ui/sound.js";

const NUDGE_MS = 4000;
const NOTICE_MS = 1400;
const DOUBLE_TAP_MS = 300;
const READING_MS_A_LETTER = 55;

/** The last confirmed state and the unanswered moves. The page shows the one with the others applied. */
export class Game {
  /** @type {State | null} */
  #confirmed = null;
  /** @type {Move[]} */
  #moves = [];
  /** @type {WeakSet<Move>} */
  #cued = new WeakSet();
  /** @type {Map<Element | null, number>} */
  #playedAt = new Map();
  /** @type {Map<string, number>} */
  #timers = new Map();
  /** @type {{dealt?: boolean, flipped?: boolean} | null} Set while a drawing is due. */
  #undrawn = null;
  /** A card has been laid, and nothing else is drawn until that has been painted. */
  #laying = false;
  /** When Rematch was pressed, which also means Ready for the round that follows. */
  rematchAt = -Infinity;
  /** @type {State | null} As it was last drawn: with the unanswered moves applied, and also for a watcher. */
  state = null;
  /** @type {Presentation | null} As it was last drawn. */
  presentation = null;

  /**
   * @param {HTMLElement} table
   * @param {(listener: Listener) => Transport} open
   * @param {AbortSignal} signal
   */
  constructor(table, open, signal) {
    this.table = table;
    this.signal = signal;
    this.board = new Board(table);
    const { kind, mode, socket, challenge } = table.dataset;
    /** What the browser's storage knows this table by. */
    this.name = socket ?? challenge ?? mode ?? "";
    this.referee = new Referee(this.name);
    this.viewer = newViewer(/** @type {Kind} */ (kind === "solo" ? mode : kind));
    this.transport = open({
      message: (message) => this.#hear(message),
      connection: (connection) => {
        // What was unanswered is not sent again: the next state says what stood.
        this.#moves = [];
        this.show({ connection });
        emit("connection", connection);
      },
      stall: (stalled) => stalled !== this.viewer.stalled && this.show({ stalled }),
      hurried: () => underWay(this.#confirmed),
    });
    on("network", () => this.show({}), signal);
    document.addEventListener("visibilitychange", () => document.hidden && this.pause("hidden"), { signal });
    on("prefs", (newFaces) => this.#draw(newFaces ? { dealt: true } : {}), signal);
    signal.addEventListener("abort", () => [...this.#timers.values()].forEach(clearTimeout));
    this.show({});
  }

  /** The state with the unanswered moves applied, if this page may act on it. */
  get own() {
    const state = this.#confirmed;
    return this.viewer.connection === "open" && state && state.seat !== null ? predict(state, this.#moves).state : null;
  }

  /** @type {(card: Card, pile: number | null, dragged: boolean) => void} */
  play(card, pile, dragged) {
    const state = this.own;
    const element = this.board.element(card);
    const seat = state?.players.findIndex(({ hand }) => hand.includes(card)) ?? -1;
    if (!element || !state || seat < 0) return;
    const slot = element.parentElement;
    // The second half of a double tap was meant for the card that has just left this slot.
    const bounced = !dragged && performance.now() - (this.#playedAt.get(slot) ?? -Infinity) < DOUBLE_TAP_MS;
    if (state.phase !== "playing" || bounced || (state.strict && this.referee.frozenFor(seat)))
      return slideBack(element);
    if (pileFor(card, state.centre, pile) < 0) {
      (dragged ? slideBack : shake)(element);
      return this.#missed(state, seat, card, pile);
    }
    this.#playedAt.set(slot, performance.now());
    this.#moves.push({ id: this.transport.send({ type: "play", round: state.round, card, pile }), card, pile });
    this.board.lay(card, pileFor(card, state.centre, pile));
    this.#laying = true;
    this.viewer.notice = "";
    afterPaint(() => {
      this.#laying = false;
      this.#awaitPlay();
      this.show({});
      sound("play");
    });
  }

  flip() {
    const state = this.own;
    if (state?.phase !== "playing") return;
    this.transport.send({ type: "flip", round: state.round, flips: state.flips });
    // Only the server knows the next cards, but the press is seen at once.
    if (state.blocked) this.board.reserves.forEach(pop);
  }

  /** @param {string} [why] */
  pause(why) {
    if (underWay(this.own)) this.transport.send({ type: "pause", why });
  }

  /** @param {number} [seat] On one device, the side that is ready. */
  ready(seat) {
    if (!this.own) return;
    keepAwake(true);
    this.transport.send({ type: "ready", seat: this.own.mode === "local" ? seat : undefined });
  }

  rematch() {
    if (!this.presentation?.parts.rematch) return;
    this.rematchAt = performance.now();
    keepAwake(true);
    this.endRound("new_deal");
  }

  /** @param {"new_deal" | "resign"} type */
  endRound(type) {
    if (this.own) this.transport.send({ type, round: this.own.round });
  }

  /** @param {string} notice */
  remark(notice) {
    // The same words are not written twice, and a screen reader would then miss a second wrong card.
    if (notice === this.viewer.notice) one(this.table, ".status").replaceChildren();
    this.later("notice", Math.max(NOTICE_MS, notice.length * READING_MS_A_LETTER), () => this.show({ notice: "" }));
    this.show({ notice });
  }

  /** @param {Partial<Viewer>} change */
  show(change) {
    Object.assign(this.viewer, change);
    this.#draw({});
  }

  /** @type {(name: string, ms: number | null, work: () => void) => void} In place of the last timer of that name. */
  later(name, ms, work) {
    clearTimeout(this.#timers.get(name));
    if (ms !== null) this.#timers.set(name, setTimeout(work, ms));
  }

  /** @param {any} message */
  #hear(message) {
    const { type, id, reason, text } = message;
    if (type === "state") return this.#confirm(message);
    if (type === "nudge") this.show({ nudged: true, notice: "" });
    if (type === "rejected") this.#moves = this.#moves.filter((move) => move.id !== id);
    if (reason === "unavailable") this.remark(gettext("The server could not save that. Try again."));
    // Translators: The status line, when the server refuses a command for coming too soon.
    if (reason === "slow_down") this.remark(gettext("Too fast. Wait a moment."));
    if (text) this.remark(text);
    emit("message", message);
    this.show({});
  }

  /** @param {State} state */
  #confirm(state) {
    const before = this.#confirmed;
    this.#confirmed = state;
    this.#moves = this.#moves.filter(({ id }) => id !== state.ack);
    if (before?.phase !== state.phase || String(before.centre) !== String(state.centre)) this.#awaitPlay();
    const dealt = before?.round !== state.round || before.seat !== state.seat || before.damaged !== state.damaged;
    if (dealt || before.phase !== state.phase)
      Object.assign(this.viewer, { news: [], notice: "", answered: false, trayOpen: false });
    if (dealt && before && this.viewer.advice) {
      this.viewer.advice = "";
      setPref("frozen", true);
    }
    this.#draw(dealt ? { dealt } : before.flips === state.flips ? {} : { flipped: true });
    if (state.phase === "playing" && state.seat !== null && !state.caption && !pref("seen")) setPref("seen", true);
    emit("state", before, state);
    if (document.hidden) this.pause("hidden");
  }

  #awaitPlay() {
    this.viewer.nudged = false;
    this.later("nudge", NUDGE_MS, () => this.show({ nudged: true }));
  }

  /** @type {(state: State, seat: number, card: Card, pile: number | null) => void} */
  #missed(state, seat, card, pile) {
    if (this.referee.wasBeaten(seat, card, pile)) return this.#refuse(card, "beaten", beaten());
    this.referee.missed(seat, Boolean(state.strict));
    const ms = state.strict && this.referee.frozenFor(seat);
    if (!ms) return this.#refuse(card, "misfit", misfit(state, pile));
    sound("freeze");
    this.remark(frozen(state, seat, ms));
    // Nobody reads in a race, so the reason stays to the end of the round, and on its result.
    if (!pref("frozen")) this.viewer.advice = gettext("Two wrong cards in a row freeze your hand. Look, then play.");
  }

  /** @type {(card: Card, why: "misfit" | "beaten", notice: string) => void} */
  #refuse(card, why, notice) {
    this.board.cue(card, why);
    sound(why);
    this.remark(notice);
  }

  /** @param {{dealt?: boolean, flipped?: boolean}} news A move and its answer may come together, and are drawn once. */
  #draw(news) {
    queueMicrotask(() => this.#undrawn && !this.#laying && this.#paint());
    this.#undrawn = { ...this.#undrawn, ...news };
  }

  #paint() {
    const news = this.#undrawn;
    this.#undrawn = null;
    if (this.signal.aborted) return;
    const predicted = this.#confirmed && predict(this.#confirmed, this.#moves);
    this.state = predicted?.state ?? null;
    if (this.state) this.#paintCards(this.state, news);
    Object.assign(this.viewer, {
      offline: isOffline(),
      firstVisit: !pref("seen"),
      turned: pref("turned"),
      muted: pref("muted"),
      fumbled: this.referee.fumbledOften,
    });
    this.presentation = present(this.state, this.viewer);
    emit("draw", this.presentation);
    for (const move of predicted?.beaten ?? []) {
      if (this.#cued.has(move)) continue;
      this.#cued.add(move);
      this.#refuse(move.card, "beaten", beaten());
    }
  }

  /** @type {(state: State, news: {dealt?: boolean, flipped?: boolean} | null) => void} */
  #paintCards(state, news) {
    const { connection, nudged, hurry } = this.viewer;
    // The server pauses a round whose player has dropped.
    const phase = underWay(state) && connection !== "open" ? "paused" : state.phase;
    const paused = phase === "paused" || (phase === "countdown" && Boolean(state.pauses));
    const unrevealed = state.hidden_start && (phase === "waiting" || phase === "countdown");
    const players = sides(state).map((seat) => state.players[seat]);
    this.board.draw({
      hands: players.map(({ hand }) => (paused ? hand.map((card) => card && HIDDEN) : hand)),
      decks: players.map(({ deck }) => deck),
      centre: paused || unrevealed ? [HIDDEN, HIDDEN] : state.centre,
      reserves: state.reserves,
      mover: sides(state).indexOf(state.last?.seat ?? 1),
      ...news,
    });
    const markAll = pref("hints") && !(state.hidden_start && state.strict);
    const markOne = hurry || state.caption || (nudged && !state.strict);
    const marks = [0, 1].flatMap((seat) => fitting(state, seat).slice(0, markAll ? undefined : 1));
    this.board.mark(phase === "playing" && (markAll || markOne) ? marks : []);
    this.referee.follow(state, phase === "playing");
    sides(state).forEach((seat, side) => {
      const ms = state.strict && phase !== "finished" ? this.referee.frozenFor(seat) : 0;
      this.board.sides[side].hand.toggleAttribute("data-frozen", ms > 0);
      this.later(`thaw ${side}`, ms && phase === "playing" ? ms + 1 : null, () => this.show({}));
    });
    set(this.table, "data-phase", phase);
    this.table.classList.toggle("blocked", phase === "playing" && state.blocked);
  }
}
