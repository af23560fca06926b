// The transport with no server: the page's own engine judges.

/** @import { Table } from "../engine/types.js" */
/** @import { Command, Dealer, Listener, State } from "../types.js" */

import { afterPaint } from "../dom.js";
import { apply, clockOn, nextDue } from "../engine/lifecycle.js";
import { numbers } from "../engine/numbers.js";
import { view } from "../engine/view.js";
import { shuffle } from "../random.js";
import { pref, setPref } from "../ui/prefs.js";

const now = () => Math.round(performance.now());

/** @param {Table} table The page applies strict play, so its switch is a choice that the browser remembers. */
const strictPref = (table) => (table.mode === "local" ? "strictLocal" : "strict");

/** A table in the page. Its subclasses say where it comes from, and where it is kept. */
export class Local {
  /** @type {Table | null} */
  table = null;
  /** @type {Dealer} */
  dealer = { shuffle, countdown: numbers.countdown };
  #sent = 0;
  #timer = 0;
  /** @type {[Command, string | null, number][]} */
  #queue = [];

  /**
   * @param {Listener} listener
   * @param {AbortSignal} signal
   */
  constructor(listener, signal) {
    this.listener = listener;
    this.signal = signal;
    const leave = () => this.#judgeAll({ type: "pause", why: "left" });
    addEventListener("pagehide", leave, { signal });
    signal.addEventListener("abort", () => {
      leave();
      this.stop();
    });
    queueMicrotask(() => this.connect());
  }

  /** The milliseconds of play so far. */
  get clock() {
    return this.table ? clockOn(this.table, now()) : 0;
  }

  connect() {}

  /** @type {(before: Table | null, table: Table) => void} */
  keep(_before, _table) {}

  /** @type {(table: Table) => Partial<State>} What it adds to a state. */
  extras(_table) {
    return {};
  }

  /** @param {Command} command */
  send(command) {
    const id = `c${++this.#sent}`;
    this.#queue.push([command, id, now()]);
    // A played card is painted first. It is judged, and the game saved, as of the moment at which it was played.
    (command.type === "play" ? afterPaint : queueMicrotask)(() => this.#judgeAll());
    return id;
  }

  /** @param {Command} [last] */
  #judgeAll(last) {
    if (last) this.#queue.push([last, null, now()]);
    for (const each of this.#queue.splice(0)) this.judge(...each);
  }

  /** @type {(command: Command, id: string | null, at: number) => void} */
  judge(command, id, at) {
    if (!this.table) return;
    if (command.type === "strict") {
      setPref(strictPref(this.table), Boolean(command.on));
      return this.show(this.table, id);
    }
    const after = apply(this.table, command, at, this.dealer);
    if (typeof after !== "string") return this.show(this.#notingStrict(this.table, after), id);
    this.listener.message({ type: "rejected", id, reason: after });
    if (after === "not_blocked") this.listener.message({ type: "nudge" });
  }

  /** @type {(before: Table, after: Table) => Table} A round counts as strict if it was so from its start to its end. */
  #notingStrict(before, after) {
    if (before.phase === "finished" || after.phase === "waiting") return after;
    const strict = Boolean(pref(strictPref(after))) && (before.phase === "waiting" || before.strict);
    return strict === after.strict ? after : { ...after, strict };
  }

  /** @type {(table: Table, ack?: string | null) => void} */
  show(table, ack = null) {
    const before = this.table;
    this.stop();
    this.table = table;
    if (table !== before && !table.damaged) this.keep(before, table);
    if (this.signal.aborted) return;
    const due = this.due(table);
    if (due !== null) this.#timer = setTimeout(() => this.#judgeAll({ type: "tick" }), due - now());
    if (!before) this.listener.connection("open");
    const strict = Boolean(pref(strictPref(table)));
    this.listener.message({ type: "state", ack, strict, ...view(table, now()), ...this.extras(table) });
  }

  /** @param {Table} table */
  due(table) {
    return nextDue(table);
  }

  stop() {
    clearTimeout(this.#timer);
    this.table = null;
  }
}
