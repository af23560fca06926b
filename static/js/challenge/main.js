// A replay's cards against the computer. It lasts as long as the tab, and touches no save.

/** @import { State } from "../types.js" */

import { fill, one, seconds } from "../dom.js";
import { newTable } from "../engine/lifecycle.js";
import { dealOf, saveOf, tableOf } from "../engine/saves.js";
import { on } from "../events.js";
import { app, mount } from "../table.js";
import { Local } from "../transport/local.js";
import { session } from "../transport/store.js";
import { pausesMade } from "../ui/result.js";
import { shareText } from "../ui/share.js";

const { challenge = "", link } = one(app, ".table").dataset;
/** @type {{record: string, level: string, pace_ms: number | null, time_ms: number, result: string, whole: boolean}} */
const theirs = JSON.parse(challenge);

class Challenge extends Local {
  connect() {
    this.dealer.position = dealOf(theirs.record);
    const start = { ...newTable("computer", this.dealer.position), level: theirs.level, pace_ms: theirs.pace_ms };
    const save = session.json("speed.challenge");
    const resumed = save?.format === 1 && save.record.startsWith(start.record) && tableOf(save);
    this.show(resumed && resumed.phase === "paused" ? resumed : start);
  }

  /** @type {Local["keep"]} */
  keep(_before, table) {
    session.put("speed.challenge", saveOf(table));
  }
}

/** @type {(result: string, ms: number) => string} */
function inTime(result, ms) {
  const text = { won: gettext("won in %s"), lost: gettext("lost in %s") }[result] ?? gettext("a draw in %s");
  return fill(text, seconds(ms));
}

/** @type {(state: State) => string} */
function comparison({ winner, time_ms = 0, pauses }) {
  const mine = inTime(["won", "lost"][winner ?? 2], time_ms) + (pauses ? `, ${pausesMade(pauses)}` : "");
  const text = theirs.whole
    ? gettext("This time: %s. In the replay: %s.")
    : gettext("From that moment, this time: %s. In the replay: %s.");
  return fill(text, mine, inTime(theirs.result, theirs.time_ms));
}

const game = mount(
  (listener, signal) => new Challenge(listener, signal),
  (game) => ({
    level: (button) => game.transport.send({ type: "level", level: button.getAttribute("value") ?? "" }),
    "share-time": async (button) =>
      game.remark(await shareText(`${gettext("Speed, on the same cards.")} ${game.picture.news[0]} ${link}`, button)),
  }),
);
on("state", (_before, state) => state.phase === "finished" && game.show({ news: [comparison(state)] }));
