/** @import { Card, Listener, Move, Picture, State, Transport } from "./types.js" */

import { pop, shake, slideBack } from "./board/anim.js";
import { Board } from "./board/board.js";
import { afterPaint, set } from "./dom.js";
import { HIDDEN } from "./engine/cards.js";
import { emit, on } from "./events.js";
import { fitting, pileFor, predict, sides, underWay } from "./predict.js";
import { Referee } from "./strict.js";
import { pref, setPref } from "./ui/prefs.js";
import { keepAwake } from "./ui/screen.js";
import { sound } from "./ui/sound.js";
import { frozen, misfit } from "./ui/status.js";

const NUDGE_MS = 4000;
const NOTICE_MS = 1400;
const DOUBLE_TAP_MS = 300;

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

  /**
   * @param {HTMLElement} table
   * @param {(listener: Listener) => Transport} open
   * @param {AbortSignal} signal
   */
  constructor(table, open, signal) {
    this.table = table;
    this.signal = signal;
    this.board = new Board(table);
    const setup = table.dataset;
    this.referee = new Referee(setup.socket ?? setup.challenge ?? setup.mode ?? "");
    /** @type {Picture} */
    this.picture = {
      ...{ state: null, live: null, own: null, link: "connecting", setup },
      ...{ stalled: false, nudged: false, hurry: false, notice: "", advice: "", news: [] },
    };
    this.transport = open({
      message: (message) => this.#hear(message),
      link: (link) => {
        // What was unanswered is not sent again: the next state says what stood.
        this.#moves = [];
        this.show({ link });
        emit("link", link);
      },
      stall: (stalled) => stalled !== this.picture.stalled && this.show({ stalled }),
      hurried: () => underWay(this.#confirmed),
    });
    document.addEventListener("visibilitychange", () => document.hidden && this.pause("hidden"), { signal });
    on("prefs", (newFaces) => this.#draw(newFaces ? { dealt: true } : {}), signal);
    signal.addEventListener("abort", () => [...this.#timers.values()].forEach(clearTimeout));
    this.show({});
  }

  /** The state with the unanswered moves applied, if this page may act on it. */
  get own() {
    const state = this.#confirmed;
    return this.picture.link === "open" && state && state.seat !== null ? predict(state, this.#moves).state : null;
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
    this.picture.notice = "";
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
    if (this.own?.phase !== "finished" || !this.table.querySelector("[data-do=again]:not([hidden])")) return;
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
    this.later("notice", Math.max(NOTICE_MS, notice.length * 55), () => this.show({ notice: "" }));
    this.show({ notice });
  }

  /** @param {Partial<Picture>} change */
  show(change) {
    Object.assign(this.picture, change);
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
    if (dealt || before.phase !== state.phase) Object.assign(this.picture, { news: [], notice: "" });
    if (dealt && before && this.picture.advice) {
      this.picture.advice = "";
      setPref("frozen", true);
    }
    this.#draw(dealt ? { dealt } : before.flips === state.flips ? {} : { flipped: true });
    if (state.phase === "playing" && state.seat !== null && !state.caption && !pref("seen")) setPref("seen", true);
    emit("state", before, state);
    if (document.hidden) this.pause("hidden");
  }

  #awaitPlay() {
    this.picture.nudged = false;
    this.later("nudge", NUDGE_MS, () => this.show({ nudged: true }));
  }

  /** @type {(state: State, seat: number, card: Card, pile: number | null) => void} */
  #missed(state, seat, card, pile) {
    if (this.referee.wasBeaten(seat, card, pile)) return this.#refuse(card, "beaten", gettext("Beaten to it!"));
    if (state.strict) this.referee.missed(seat);
    const ms = state.strict && this.referee.frozenFor(seat);
    if (!ms) return this.#refuse(card, "misfit", misfit(state, pile));
    sound("freeze");
    this.remark(frozen(state, seat, ms));
    // Nobody reads in a race, so the reason stays to the end of the round, and on its result.
    if (!pref("frozen")) this.picture.advice = gettext("Two wrong cards in a row freeze your hand. Look, then play.");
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
    if (!this.#confirmed) return emit("draw", this.picture, {});
    const { state, beaten } = predict(this.#confirmed, this.#moves);
    const { link, nudged, hurry } = this.picture;
    const live = link === "open" ? state : null;
    Object.assign(this.picture, { state, live, own: state.seat === null ? null : live });
    // The server pauses a round whose player has dropped.
    const phase = underWay(state) && link !== "open" ? "paused" : state.phase;
    const paused = phase === "paused" || (phase === "countdown" && !!state.pauses);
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
    const all = pref("hints") && !(state.hidden_start && state.strict);
    const one = hurry || state.caption || (nudged && !state.strict);
    const marks = [0, 1].flatMap((seat) => fitting(state, seat).slice(0, all ? 5 : one ? 1 : 0));
    this.board.mark(phase === "playing" ? marks : []);
    this.referee.follow(state, phase === "playing");
    sides(state).forEach((seat, side) => {
      const ms = state.strict && phase !== "finished" ? this.referee.frozenFor(seat) : 0;
      this.board.sides[side].hand.toggleAttribute("data-frozen", ms > 0);
      this.later(`thaw ${side}`, ms && phase === "playing" ? ms + 1 : null, () => this.show({}));
    });
    set(this.table, "data-phase", phase);
    emit("draw", this.picture, {});
    for (const move of beaten.filter((each) => !this.#cued.has(each))) {
      this.#cued.add(move);
      this.#refuse(move.card, "beaten", gettext("Beaten to it!"));
    }
  }
}
