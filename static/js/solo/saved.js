/** @import { Table } from "../engine/types.js" */
/** @import { Listener } from "../types.js" */

import { page } from "../dom.js";
import { newTable } from "../engine/lifecycle.js";
import { deal } from "../engine/rules.js";
import { saveOf, tableOf } from "../engine/saves.js";
import { on } from "../events.js";
import { below, shuffle } from "../random.js";
import { Local } from "../transport/local.js";
import { keep, replayOf, saveKey, upload } from "../transport/saves.js";
import { ask } from "../transport/site.js";
import { store } from "../transport/store.js";

const SLOT_MS = 2000;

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
    on("uploaded", () => this.table?.phase === "finished" && this.show(this.table), signal);
    on("network", (online) => online && this.#provisional && this.#askSlot(), signal);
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
  judge(command, id, at) {
    if (this.#stillMine()) super.judge(command, id, at);
  }

  /** @type {Local["keep"]} */
  keep(before, table) {
    if (table.phase !== "waiting") this.#provisional = false;
    if (!this.#provisional) this.#kept = keep(before, table, saveOf(table));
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
    const response = await ask(`${page.dataset.savesUrl}${this.mode}/`);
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
    if (!this.signal.aborted) this.listener.connection("superseded");
    return false;
  }
}
