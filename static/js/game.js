/** @import { Card, Link, Listener, Move, Picture, State, Transport } from "./types.js" */

import { shake, slideBack } from "./board/anim.js";
import { Board } from "./board/board.js";
import { HIDDEN } from "./engine/rules.js";
import { fitting, pileFor, predict, sides, underWay } from "./predict.js";
import { Referee } from "./strict.js";
import { LAST_SECONDS_MS, Panel } from "./ui/panel.js";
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
  /** @type {((before: State | null, state: State) => void)[]} Told of each confirmed state. */
  watchers = [];
  /** @type {Record<string, (message: any) => void>} */
  handlers = {
    state: (state) => this.#confirm(state),
    nudge: () => this.show({ nudged: true, notice: "" }),
    notice: ({ text }) => this.remark(text),
    delay: ({ seat, ms }) => seat !== this.#confirmed?.seat && this.#delayed(seat, ms),
    rejected: ({ id, reason }) => {
      this.#moves = this.#moves.filter((move) => move.id !== id);
      this.show({});
      if (reason === "unavailable") this.remark(gettext("The server could not save that. Try again."));
      if (reason === "slow_down") this.remark(gettext("Too fast. Wait a moment."));
    },
  };
  /** @type {(link: Link) => void} */
  onLink = () => {};
  /** What Enter means outside play. */
  goOn = () => this.ready();

  /**
   * @param {HTMLElement} table
   * @param {(listener: Listener) => Transport} open
   * @param {AbortSignal} signal
   */
  constructor(table, open, signal) {
    this.table = table;
    this.signal = signal;
    this.board = new Board(table);
    this.panel = new Panel(table, signal);
    const setup = table.dataset;
    this.referee = new Referee(setup.socket ?? setup.challenge ?? setup.mode ?? "");
    /** @type {Picture} */
    this.picture = {
      ...{ state: null, link: "connecting", setup, delays: [null, null] },
      ...{ nudged: false, hurry: false, strict: false, notice: "", news: [] },
    };
    this.transport = open({
      message: (message) => this.handlers[message.type]?.(message),
      link: (link) => this.#linked(link),
      delay: (ms) => this.#delayed(this.#confirmed?.seat, ms),
      hurried: () => underWay(this.#confirmed),
    });
    document.addEventListener("visibilitychange", () => document.hidden && this.pause("hidden"), { signal });
    document.addEventListener("prefs", () => this.show({}), { signal });
    document.addEventListener("faces", () => this.#draw({ dealt: true }), { signal });
    signal.addEventListener("abort", () => [...this.#timers.values()].forEach(clearTimeout));
    this.show({});
  }

  /** The state with the unanswered moves applied, if this page may act on it. */
  get own() {
    const state = this.#confirmed;
    return this.picture.link === "open" && state && state.seat !== null ? predict(state, this.#moves).state : null;
  }

  get strict() {
    const { socket, mode } = this.picture.setup;
    const state = this.#confirmed;
    if (socket || mode === "lesson") return !!state?.strict;
    return mode === "local" ? pref("strictLocal") : (pref("strict") ?? (state?.level !== "easy" && !state?.pace_ms));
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
    if (state.phase !== "playing" || bounced || (this.strict && this.referee.frozenFor(seat)))
      return slideBack(element);
    if (pileFor(card, state.centre, pile) < 0) {
      (dragged ? slideBack : shake)(element);
      return this.#missed(state, seat, card, pile);
    }
    this.#playedAt.set(slot, performance.now());
    this.#moves.push({ id: this.transport.send({ type: "play", round: state.round, card, pile }), card, pile });
    this.#awaitPlay();
    this.show({ notice: "" });
    sound("play");
  }

  flip() {
    const state = this.own;
    if (state?.phase === "playing") this.transport.send({ type: "flip", round: state.round, flips: state.flips });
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

  /** @param {State} state */
  #confirm(state) {
    const before = this.#confirmed;
    this.#confirmed = state;
    this.#moves = this.#moves.filter(({ id }) => id !== state.ack);
    if (before?.phase !== state.phase || String(before.centre) !== String(state.centre)) this.#awaitPlay();
    const left = state.phase === "playing" ? (state.clocks?.[0] ?? null) : null;
    this.picture.hurry = left !== null && left <= LAST_SECONDS_MS;
    this.later("hurry", left && left - LAST_SECONDS_MS, () => this.show({ hurry: true }));
    this.panel.setClocks(state);
    const dealt = before?.round !== state.round || before.seat !== state.seat || before.damaged !== state.damaged;
    if (dealt || before.phase !== state.phase) Object.assign(this.picture, { news: [], notice: "" });
    this.#draw(dealt ? { dealt } : before.flips === state.flips ? {} : { flipped: true });
    if (state.phase === "playing" && state.seat !== null && !pref("seen")) setPref("seen", true);
    for (const watcher of this.watchers) watcher(before, state);
    if (document.hidden) this.pause("hidden");
  }

  /** @param {Link} link */
  #linked(link) {
    // What was unanswered is not sent again: the next state says what stood.
    this.#moves = [];
    this.show(link === "open" ? { link } : { link, delays: [null, null] });
    this.onLink(link);
  }

  /** @type {(seat: number | null | undefined, ms: number) => void} */
  #delayed(seat, ms) {
    this.show({ delays: this.picture.delays.map((known, each) => (each === seat ? ms : known)) });
  }

  #awaitPlay() {
    this.picture.nudged = false;
    this.later("nudge", NUDGE_MS, () => this.show({ nudged: true }));
  }

  /** @type {(state: State, seat: number, card: Card, pile: number | null) => void} */
  #missed(state, seat, card, pile) {
    if (this.referee.wasBeaten(seat, card, pile)) return this.#refuse(card, "beaten", gettext("Beaten to it!"));
    if (this.strict) this.referee.missed(seat);
    const ms = this.strict && this.referee.frozenFor(seat);
    if (!ms) return this.#refuse(card, "misfit", misfit(state, pile, this.strict));
    sound("freeze");
    this.remark(frozen(state, seat, ms, !pref("frozen")));
    setPref("frozen", true);
  }

  /** @type {(card: Card, why: "misfit" | "beaten", notice: string) => void} */
  #refuse(card, why, notice) {
    this.board.cue(card, why);
    sound(why);
    this.remark(notice);
  }

  /** @param {{dealt?: boolean, flipped?: boolean}} news A move and its answer may come together, and are drawn once. */
  #draw(news) {
    if (!this.#undrawn) queueMicrotask(() => this.#paint());
    this.#undrawn = { ...this.#undrawn, ...news };
  }

  #paint() {
    const news = this.#undrawn;
    this.#undrawn = null;
    if (this.signal.aborted) return;
    if (!this.#confirmed) return this.panel.draw(this.picture);
    const { state, beaten } = predict(this.#confirmed, this.#moves);
    const { link, nudged, hurry } = Object.assign(this.picture, { state, strict: this.strict });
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
    const one = hurry || state.caption || (nudged && !this.strict);
    const marks = [0, 1].flatMap((seat) => fitting(state, seat).slice(0, all ? 5 : one ? 1 : 0));
    this.board.mark(phase === "playing" ? marks : []);
    this.referee.follow(state, phase === "playing");
    sides(state).forEach((seat, side) => {
      const ms = this.strict && phase !== "finished" ? this.referee.frozenFor(seat) : 0;
      this.board.sides[side].hand.toggleAttribute("data-frozen", ms > 0);
      this.later(`thaw ${side}`, ms && phase === "playing" ? ms + 1 : null, () => this.show({}));
    });
    this.panel.draw(this.picture, phase);
    for (const move of beaten.filter((each) => !this.#cued.has(each))) {
      this.#cued.add(move);
      this.#refuse(move.card, "beaten", gettext("Beaten to it!"));
    }
  }
}
