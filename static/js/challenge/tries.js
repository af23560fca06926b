// A challenge's transport. Its page has no cards: the site gives them out at Ready, and counts that as a try.

/** @import { Save, Table } from "../engine/types.js" */
/** @import { Command, Listener, State } from "../types.js" */
/** @import { Setup } from "./challenge.js" */
/** @typedef {{number: number, save: Save}} Kept A try that is under way, or that the site has yet to hear the end of. */
/** @typedef {{news: string[], replay: string, link: string}} Verdict */

import { HIDDEN } from "../engine/cards.js";
import { newTable } from "../engine/lifecycle.js";
import { deal } from "../engine/rules.js";
import { dealOf, saveOf, tableOf } from "../engine/saves.js";
import { view } from "../engine/view.js";
import { on } from "../events.js";
import { below } from "../random.js";
import { Local } from "../transport/local.js";
import { post } from "../transport/site.js";
import { store } from "../transport/store.js";

const newToken = () => `${below(2 ** 30)}-${below(2 ** 30)}`;

export class Tries extends Local {
  /** Of the try on the table, from 1. It is 0 until the site has given out the cards. */
  number = 0;
  /** @type {Verdict | null} */
  verdict = null;
  #token = newToken();
  #asking = false;

  /**
   * @param {Setup} setup
   * @param {(text: string) => void} remark
   * @param {Listener} listener
   * @param {AbortSignal} signal
   */
  constructor(setup, remark, listener, signal) {
    super(listener, signal);
    this.setup = setup;
    this.remark = remark;
    on("network", (online) => online && this.#report(), signal);
  }

  get #key() {
    return `speed.try.${this.setup.begin}`;
  }

  connect() {
    /** @type {Kept | null} */
    const kept = store.json(this.#key);
    try {
      if (kept) {
        this.number = kept.number;
        return this.show(tableOf(kept.save));
      }
    } catch {
      store.remove(this.#key);
    }
    this.show(this.#tableWith(deal(this.dealer.shuffle)));
  }

  /** @type {(command: Command, id: string | null, at: number) => void} */
  judge(command, id, at) {
    if (command.type === "ready" && this.table?.phase === "waiting" && !this.number) this.#begin();
    else super.judge(command, id, at);
  }

  /** @type {(before: Table | null, table: Table) => void} */
  keep(before, table) {
    if (table.phase === "waiting") {
      if (table.round === before?.round) return;
      this.number = 0;
      this.verdict = null;
      return;
    }
    if (table.phase === "finished" && before?.phase === "finished") return;
    store.put(this.#key, { number: this.number, save: saveOf(table) });
    if (table.phase === "finished") this.#report();
  }

  /** @type {(table: Table) => Partial<State>} Until play has begun, every card is face down. */
  extras(table) {
    if (table.easiest) return { replay: this.verdict?.replay };
    const players = view(table, 0).players.map((each) => ({ ...each, hand: each.hand.map((card) => card && HIDDEN) }));
    return { players, centre: [HIDDEN, HIDDEN], blocked: false };
  }

  /** @type {(position: Table["position"]) => Table} */
  #tableWith(position) {
    const { level, pace_ms } = this.setup;
    return { ...newTable("computer", position), level, pace_ms, round: this.table?.round ?? 1 };
  }

  async #begin() {
    if (this.#asking) return;
    this.#asking = true;
    await this.#report();
    const response = await post(this.setup.begin, new URLSearchParams({ token: this.#token }));
    const answer = response?.ok && (await response.json().catch(() => null));
    this.#asking = false;
    if (!answer) return this.remark(whyNoCards(response?.status));
    if (!this.table) return;
    this.#token = newToken();
    this.number = answer.number;
    this.show(this.#tableWith(dealOf(answer.record)));
    this.send({ type: "ready" });
  }

  /** Sends a finished try, if the site lacks one. Sending it twice does no harm. */
  async #report() {
    /** @type {Kept | null} */
    const kept = store.json(this.#key);
    if (!kept || tableOf(kept.save).phase !== "finished") return;
    const fields = { number: String(kept.number), save: JSON.stringify(kept.save) };
    const response = await post(this.setup.finish, new URLSearchParams(fields));
    const answer = await response?.json().catch(() => null);
    if (!response || !answer || response.status === 429) return;
    if (store.json(this.#key)?.number === kept.number) store.remove(this.#key);
    if (this.table?.phase !== "finished" || this.number !== kept.number) return;
    this.verdict = response.ok ? answer : { news: [gettext("The site could not keep this result.")], link: "" };
    this.show(this.table);
  }
}

/** @param {number} [status] */
function whyNoCards(status) {
  if (status === 404) return gettext("This challenge is no longer kept.");
  if (status === 429) return gettext("There have been too many rounds in this hour. Try again later.");
  if (status === 403) return gettext("A challenge needs cookies. Allow them for this site, and reload the page.");
  return gettext("The site did not answer. Check your network and try again.");
}
