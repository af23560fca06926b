// A replay's cards, from its deal or from one of its moments. The round lasts as long as the tab.

/** @import { Table } from "../engine/types.js" */
/** @import { Listener, State } from "../types.js" */

/**
 * @typedef {object} Replayed The replay's round, from the moment at which this one begins.
 * @property {string} record
 * @property {string} level
 * @property {number | null} pace_ms
 * @property {boolean} level_changed
 * @property {boolean} against_person
 * @property {number} time_ms
 * @property {"won" | "lost" | "draw"} result
 * @property {boolean} whole It begins at the deal.
 * @property {string} link To the replay, at that moment.
 */

import { fill, seconds } from "../dom.js";
import { newTable } from "../engine/lifecycle.js";
import { dealOf, saveOf, tableOf } from "../engine/saves.js";
import { on } from "../events.js";
import { mount } from "../table.js";
import { Local } from "../transport/local.js";
import { session } from "../transport/store.js";
import { shareText } from "../ui/share.js";

const KEY = "speed.challenge";

class Retry extends Local {
  /**
   * @param {Replayed} replayed
   * @param {Listener} listener
   * @param {AbortSignal} signal
   */
  constructor(replayed, listener, signal) {
    super(listener, signal);
    this.replayed = replayed;
  }

  connect() {
    const { record, level, pace_ms } = this.replayed;
    this.dealer.position = dealOf(record);
    const save = session.json(KEY);
    const resumed = save?.format === 1 && save.record.startsWith(record) && tableOf(save);
    if (resumed && resumed.phase === "paused") this.show(resumed);
    else this.show({ ...newTable("computer", this.dealer.position), level, pace_ms });
  }

  /** @type {(before: Table | null, table: Table) => void} */
  keep(_before, table) {
    session.put(KEY, saveOf(table));
  }
}

/** @param {State} state */
function thisTime({ winner, time_ms = 0, pauses = 0 }) {
  // Translators: After a round on a replay's cards. %s is a time, such as "31.2 s".
  let text = gettext("This time it was a draw after %s.");
  // Translators: After a round on a replay's cards. %s is a time, such as "31.2 s".
  if (winner === 0) text = gettext("This time you won in %s.");
  // Translators: After a round on a replay's cards. %s is a time, such as "31.2 s".
  if (winner === 1) text = gettext("This time you lost in %s.");
  const sentences = [fill(text, seconds(time_ms))];
  // Translators: After a round on a replay's cards. %s is how often the round was paused.
  if (pauses) sentences.push(fill(ngettext("You paused %s time.", "You paused %s times.", pauses), pauses));
  return sentences;
}

/** @param {Replayed} replayed */
function inTheReplay({ result, time_ms, whole, level_changed, against_person }) {
  if (level_changed) return [gettext("The level changed during the replayed round, so its time is no measure.")];
  const fromTheDeal = {
    // Translators: After a round on a replay's cards. %s is a time, such as "31.2 s".
    won: gettext("In the replay these cards won in %s."),
    // Translators: After a round on a replay's cards. %s is a time, such as "31.2 s".
    lost: gettext("In the replay these cards lost in %s."),
    // Translators: After a round on a replay's cards. %s is a time, such as "31.2 s".
    draw: gettext("In the replay it was a draw after %s."),
  };
  const fromTheMoment = {
    // Translators: After a round that began in the middle of a replay. %s is a time, such as "31.2 s".
    won: gettext("In the replay these cards won %s after that moment."),
    // Translators: After a round that began in the middle of a replay. %s is a time, such as "31.2 s".
    lost: gettext("In the replay these cards lost %s after that moment."),
    // Translators: After a round that began in the middle of a replay. %s is a time, such as "31.2 s".
    draw: gettext("In the replay it was a draw %s after that moment."),
  };
  const sentences = [fill((whole ? fromTheDeal : fromTheMoment)[result], seconds(time_ms))];
  if (against_person) sentences.push(gettext("That round was against a person."));
  return sentences;
}

/** @param {Replayed} replayed */
export function mountRetry(replayed) {
  /** @param {HTMLElement} button */
  async function shareTime(button) {
    const text = [gettext("Speed, on the same cards."), ...game.viewer.news, replayed.link].join(" ");
    game.remark(await shareText(text, button));
  }

  const game = mount(
    (listener, signal) => new Retry(replayed, listener, signal),
    (game) => ({
      level: (button) => game.transport.send({ type: "level", level: button.getAttribute("value") ?? "" }),
      "share-time": shareTime,
    }),
  );
  game.show({ choosesLevel: replayed.against_person });
  on("state", (_before, state) => {
    if (state.phase === "finished") game.show({ news: [...thisTime(state), ...inTheReplay(replayed)] });
  });
}
