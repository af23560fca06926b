/** @import { Card, Link, Move, Picture, State } from "./types.js" */

import { shake, slideBack } from "./board/anim.js";
import { Board } from "./board/board.js";
import { pileFor, predict, sides, underWay } from "./predict.js";
import { Socket } from "./transport/socket.js";
import { Panel } from "./ui/panel.js";
import { pref, setPref } from "./ui/prefs.js";
import { sound, soundOfChange } from "./ui/sound.js";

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
  #nudgeTimer = 0;
  #noticeTimer = 0;

  /**
   * @param {HTMLElement} table
   * @param {AbortSignal} signal
   */
  constructor(table, signal) {
    this.table = table;
    this.board = new Board(table);
    this.panel = new Panel(table, signal);
    const strangers = "strangers" in table.dataset;
    /** @type {Picture} */
    this.picture = { state: null, link: "connecting", delay: null, nudged: false, notice: "", strangers };
    this.socket = new Socket(
      table.dataset.socket ?? "",
      {
        message: (message) => this.#heard(message),
        link: (link) => this.#linked(link),
        delay: (delay) => this.#show({ delay }),
        hurried: () => underWay(this.#confirmed),
      },
      signal,
    );
    document.addEventListener("visibilitychange", () => document.hidden && this.pause(), { signal });
    document.addEventListener("prefs", () => this.#draw(), { signal });
    signal.addEventListener("abort", () => {
      clearTimeout(this.#nudgeTimer);
      clearTimeout(this.#noticeTimer);
    });
  }

  /** The state, if this page may act on it. */
  get own() {
    const { state, link } = this.picture;
    return link === "open" && state?.seat !== null ? state : null;
  }

  /**
   * @param {Card} card
   * @param {number | null} pile
   * @param {boolean} dragged
   */
  play(card, pile, dragged) {
    const state = this.own;
    const element = this.board.element(card);
    if (!element || !state?.players.some(({ hand }) => hand.includes(card))) return;
    const slot = element.parentElement;
    // The second half of a double tap was meant for the card that has just left this slot.
    const bounced = !dragged && performance.now() - (this.#playedAt.get(slot) ?? -Infinity) < DOUBLE_TAP_MS;
    if (state.phase !== "playing" || bounced) return slideBack(element);
    if (pileFor(card, state.centre, pile) < 0) {
      (dragged ? slideBack : shake)(element);
      return this.#refuse(card, "misfit", gettext("That card does not fit."));
    }
    this.#playedAt.set(slot, performance.now());
    this.#moves.push({ id: this.socket.send({ type: "play", round: state.round, card, pile }), card, pile });
    this.picture.notice = "";
    this.#awaitPlay();
    this.#draw();
    sound("play");
  }

  flip() {
    const state = this.own;
    if (state?.phase === "playing") this.socket.send({ type: "flip", round: state.round, flips: state.flips });
  }

  pause() {
    if (underWay(this.own)) this.socket.send({ type: "pause" });
  }

  /** @param {number} [seat] On one device, the side that is ready. */
  ready(seat) {
    if (this.own) this.socket.send({ type: "ready", seat: this.own.mode === "local" ? seat : undefined });
  }

  newDeal() {
    if (this.own) this.socket.send({ type: "new_deal", round: this.own.round });
  }

  /** @param {string} notice */
  remark(notice) {
    clearTimeout(this.#noticeTimer);
    this.#noticeTimer = setTimeout(() => this.#show({ notice: "" }), Math.max(NOTICE_MS, notice.length * 50));
    this.#show({ notice });
  }

  /** @param {any} message */
  #heard(message) {
    if (message.type === "state") this.#confirm(message);
    else if (message.type === "nudge") this.#show({ nudged: true, notice: "" });
    else if (message.type === "rejected") {
      this.#moves = this.#moves.filter(({ id }) => id !== message.id);
      this.#draw();
      if (message.reason === "unavailable") this.remark(gettext("The server could not save that. Try again."));
      if (message.reason === "slow_down") this.remark(gettext("Too fast. Wait a moment."));
    }
  }

  /** @param {State} state */
  #confirm(state) {
    const before = this.#confirmed;
    const foreseen = this.#moves.some(({ id }) => id === state.ack);
    this.#confirmed = state;
    this.#moves = this.#moves.filter(({ id }) => id !== state.ack);
    this.socket.watching = state.seat === null;
    if (before?.phase !== state.phase || String(before.centre) !== String(state.centre)) this.#awaitPlay();
    const dealt = before?.round !== state.round || before.seat !== state.seat || before.damaged !== state.damaged;
    this.#draw({ dealt, flipped: !dealt && before.flips !== state.flips });
    if (before) soundOfChange(before, state, foreseen);
    if (state.phase === "playing" && !pref("seen")) setPref("seen", true);
    if (document.hidden) this.pause();
  }

  /** @param {Link} link */
  #linked(link) {
    this.picture.link = link;
    this.picture.delay = null;
    // What was unanswered is not sent again: the next state says what stood.
    this.#moves = [];
    this.#draw();
  }

  #awaitPlay() {
    this.picture.nudged = false;
    clearTimeout(this.#nudgeTimer);
    this.#nudgeTimer = setTimeout(() => this.#show({ nudged: true }), NUDGE_MS);
  }

  /** @param {{dealt?: boolean, flipped?: boolean}} [news] */
  #draw(news) {
    if (!this.#confirmed) return this.#show({});
    const { state, beaten } = predict(this.#confirmed, this.#moves);
    const players = sides(state).map((seat) => state.players[seat]);
    const hands = players.map(({ hand }) => hand);
    this.board.draw({
      hands,
      decks: players.map(({ deck }) => deck),
      centre: state.centre,
      reserves: state.reserves,
      mover: sides(state).indexOf(state.last?.seat ?? 1),
      ...news,
    });
    const hinted = pref("hints") && state.phase === "playing";
    this.board.mark(hinted ? hands.flat().filter((card) => pileFor(card, state.centre) >= 0) : []);
    this.#show({ state });
    for (const move of beaten.filter((each) => !this.#cued.has(each))) {
      this.#cued.add(move);
      this.#refuse(move.card, "beaten", gettext("Beaten to it!"));
    }
  }

  /**
   * @param {Card} card
   * @param {"misfit" | "beaten"} why
   * @param {string} notice
   */
  #refuse(card, why, notice) {
    this.board.cue(card, why);
    sound(why);
    this.remark(notice);
  }

  /** @param {Partial<Picture>} change */
  #show(change) {
    this.panel.draw(Object.assign(this.picture, change));
  }
}
