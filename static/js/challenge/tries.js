// A challenge's transport. Its page has no cards: the site gives them out at Ready, and counts that as a try.

/** @import { Table } from "../engine/types.js" */
/** @import { Command, Listener, State } from "../types.js" */
/** @import { Setup } from "./challenge.js" */
/** @import { Try } from "../transport/saves.js" */
/** @typedef {{news: string[], replay: string, link: string}} Verdict */

import { HIDDEN } from "../engine/cards.js";
import { newTable } from "../engine/lifecycle.js";
import { deal } from "../engine/rules.js";
import { dealOf, saveOf, tableOf } from "../engine/saves.js";
import { view } from "../engine/view.js";
import { on } from "../events.js";
import { below } from "../random.js";
import { Local } from "../transport/local.js";
import { sendTry, TRIES } from "../transport/saves.js";
import { post } from "../transport/site.js";
import { session, store } from "../transport/store.js";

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
    return `${TRIES}${this.setup.begin}`;
  }

  /**
   * The browser keeps a try until the site has heard its end. The tab keeps it until the next, so that a reload
   * shows its result again.
   * @returns {Try | null}
   */
  get #kept() {
    return store.json(this.#key) ?? session.json(this.#key);
  }

  connect() {
    const kept = this.#kept;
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
      session.remove(this.#key);
      return;
    }
    if (table.phase === "finished" && before?.phase === "finished") return;
    const kept = { number: this.number, save: saveOf(table) };
    if (table.phase !== "finished") {
      store.put(this.#key, kept);
      return;
    }
    for (const place of [store, session]) place.put(this.#key, { ...kept, finish: this.setup.finish });
    this.#report();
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

  /** Sends a finished try, and shows the site's comparison. */
  async #report() {
    const kept = this.verdict ? store.json(this.#key) : this.#kept;
    const sent = await sendTry(this.#key, kept);
    if (!sent || this.table?.phase !== "finished" || this.number !== kept?.number) return;
    this.verdict = sent.stored ? sent.answer : { news: [gettext("The site could not keep this result.")], link: "" };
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
