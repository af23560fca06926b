// The transport with no server: the page's own engine judges.

/** @import { Card, Command, Dealer, Listener, State, Table } from "../types.js" */

import { apply, newTable, nextDue } from "../engine/lifecycle.js";
import { numbers } from "../engine/numbers.js";
import { deal } from "../engine/rules.js";
import { dealOf, saveOf, tableOf } from "../engine/saves.js";
import { view } from "../engine/view.js";
import { keep, replayOf, saveKey, upload } from "./saves.js";
import { ask } from "./site.js";
import { session, store } from "./store.js";

const SLOT_MS = 2000;

const now = () => Math.round(performance.now());

/** @param {number} count Values past the last whole multiple are drawn again, so that none is favoured. */
function below(count) {
  for (;;) {
    const [value] = crypto.getRandomValues(new Uint32Array(1));
    if (value < 2 ** 32 - (2 ** 32 % count)) return value % count;
  }
}

/** @param {Card[]} cards */
export function shuffle(cards) {
  const left = [...cards];
  return cards.map(() => left.splice(below(left.length), 1)[0]);
}

/** A table in the page. Its subclasses say where it comes from, and where it is kept. */
export class Local {
  /** @type {Table | null} */
  table = null;
  /** @type {Dealer} */
  dealer = { shuffle, countdown: numbers.countdown };
  #sent = 0;
  #timer = 0;

  /**
   * @param {Listener} listener
   * @param {AbortSignal} signal
   */
  constructor(listener, signal) {
    this.listener = listener;
    this.signal = signal;
    const leave = () => this.judge({ type: "pause", why: "left" }, null);
    addEventListener("pagehide", leave, { signal });
    signal.addEventListener("abort", () => {
      leave();
      this.stop();
    });
    queueMicrotask(() => this.connect());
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
    queueMicrotask(() => this.judge(command, id));
    return id;
  }

  /** @type {(command: Command, id: string | null) => void} */
  judge(command, id) {
    if (!this.table) return;
    const after = apply(this.table, command, now(), this.dealer);
    if (typeof after !== "string") return this.show(after, id);
    this.listener.message({ type: "rejected", id, reason: after });
    if (after === "not_blocked") this.listener.message({ type: "nudge" });
  }

  /** @type {(table: Table, ack?: string | null) => void} */
  show(table, ack = null) {
    const before = this.table;
    this.stop();
    this.table = table;
    if (table !== before && !table.damaged) this.keep(before, table);
    if (this.signal.aborted) return;
    const due = this.due(table);
    if (due !== null) this.#timer = setTimeout(() => this.judge({ type: "tick" }, null), due - now());
    if (!before) this.listener.link("open");
    this.listener.message({ type: "state", ack, ...view(table, now()), ...this.extras(table) });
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

/** The game against the computer, or on one device. The newest tab has it. */
export class Saved extends Local {
  #tab = String(below(2 ** 30));
  #kept = true;
  /** This is a stand-in, until the slot answers or the player starts. */
  #provisional = false;

  /**
   * @param {Table["mode"]} mode
   * @param {boolean} known The server may have a save of this browser's.
   * @param {Listener} listener
   * @param {AbortSignal} signal
   */
  constructor(mode, known, listener, signal) {
    super(listener, signal);
    this.mode = mode;
    this.known = known;
    addEventListener("storage", () => this.#stillMine(), { signal });
    addEventListener("pageshow", () => this.#stillMine(), { signal });
    addEventListener("pagehide", upload, { signal });
    signal.addEventListener("abort", upload);
    document.addEventListener("uploaded", () => this.table?.phase === "finished" && this.show(this.table), { signal });
    document.addEventListener("online", () => this.#provisional && this.#askSlot(), { signal });
  }

  connect() {
    this.stop();
    store.put(`speed.tab.${this.mode}`, this.#tab);
    if (store.get(saveKey(this.mode)) !== null) return this.#open(store.json(saveKey(this.mode)));
    this.#provisional = this.known;
    if (!this.known) return this.show(this.#fresh());
    const standIn = () => this.#provisional && !this.table && this.show(this.#fresh());
    setTimeout(standIn, SLOT_MS);
    this.#askSlot().then(standIn);
  }

  /** @type {Local["judge"]} */
  judge(command, id) {
    if (this.#stillMine()) super.judge(command, id);
  }

  /** @type {Local["keep"]} */
  keep(before, table) {
    if (table.phase !== "waiting") this.#provisional = false;
    if (!this.#provisional) this.#kept = keep(before, table);
  }

  /** @type {Local["extras"]} */
  extras(table) {
    return { unkept: !this.#kept, replay: table.phase === "finished" ? replayOf(table) : undefined };
  }

  #fresh() {
    return newTable(this.mode, deal(shuffle));
  }

  /** @param {any} save */
  #open(save) {
    let table;
    try {
      table = tableOf(save.mode === this.mode && save);
    } catch {
      table = { ...this.#fresh(), damaged: true };
    }
    this.show(table);
  }

  async #askSlot() {
    const response = await ask(`/saves/${this.mode}/`);
    const save = response?.status === 204 ? "none" : response?.ok && (await response.json().catch(() => null));
    if (!save || !this.#provisional || this.signal.aborted || !this.#stillMine()) return;
    this.#provisional = false;
    if (save === "none") return this.show({ ...(this.table ?? this.#fresh()) });
    this.stop();
    this.#open(save);
  }

  #stillMine() {
    if (store.json(`speed.tab.${this.mode}`) === this.#tab) return true;
    this.stop();
    this.#provisional = false;
    if (!this.signal.aborted) this.listener.link("superseded");
    return false;
  }
}

/** A replay's cards against the computer. It lasts as long as the tab, and touches no save. */
export class Challenge extends Local {
  /**
   * @param {{record: string, level: string, pace_ms: number | null}} challenge
   * @param {Listener} listener
   * @param {AbortSignal} signal
   */
  constructor({ record, level, pace_ms }, listener, signal) {
    super(listener, signal);
    this.dealer.position = dealOf(record);
    this.start = { ...newTable("computer", this.dealer.position), level, pace_ms };
  }

  connect() {
    const save = session.json("speed.challenge");
    const resumed = save?.format === 1 && save.record.startsWith(this.start.record) && tableOf(save);
    this.show(resumed && resumed.phase === "paused" ? resumed : this.start);
  }

  /** @type {Local["keep"]} */
  keep(_before, table) {
    session.put("speed.challenge", saveOf(table));
  }
}
