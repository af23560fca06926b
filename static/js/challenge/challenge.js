// A friend's challenge: whose it is before the start, their marker in play, and the comparison at the end.

/** @import { State } from "../types.js" */

/**
 * @typedef {object} Setup
 * @property {string} level
 * @property {number | null} pace_ms
 * @property {[number, number][]} race The sender's cards left, each with the milliseconds of play from which it holds.
 * @property {string} begin
 * @property {string} finish
 */

import { fill, one, write } from "../dom.js";
import { on } from "../events.js";
import { cardsLeft } from "../predict.js";
import { mount } from "../table.js";
import { isOffline } from "../transport/site.js";
import { secureLinks } from "../ui/share.js";
import { Tries } from "./tries.js";

/** @param {Setup} setup */
export function mountChallenge(setup) {
  const game = mount(
    (listener, signal) => new Tries(setup, (text) => game.remark(text), listener, signal),
    () => ({}),
  );
  const tries = /** @type {Tries} */ (game.transport);
  const [introduction, marker, reply, tryNote] = ["introduction", "marker", "reply", "try"].map((name) =>
    one(game.table, `[data-${name}]`),
  );

  /** @type {(side: string, count: number) => void} */
  function showCount(side, count) {
    const bar = one(marker, `[data-side=${side}]`);
    Object.assign(bar, { max: setup.race[0][1], value: count });
    write(one(marker, `[data-side=${side}] + b`), String(count));
  }

  /** The sender's marker moves by the time in play, so it stops for a pause. */
  function moveMarker() {
    const clock = tries.clock;
    const passed = setup.race.filter(([at]) => at <= clock);
    const next = setup.race[passed.length];
    showCount("theirs", passed[passed.length - 1][1]);
    game.later("marker", next && tries.table?.phase === "playing" ? next[0] - clock : null, moveMarker);
  }

  /** @param {State} state */
  function showNotice({ phase }) {
    const begun = phase !== "waiting";
    // What the site wrote into the page about the next try is out of date once one has begun.
    introduction.hidden ||= begun;
    marker.hidden = !introduction.hidden;
    one(game.table, ".challenge").hidden = phase === "finished";
    // Translators: Over the table of a challenge. %s is 2 or more.
    write(tryNote, tries.number > 1 ? fill(gettext("Try number %s. Only the first counts."), tries.number) : "");
  }

  function showVerdict() {
    const { verdict } = tries;
    const waiting = isOffline() ? [gettext("The comparison will come when the network is back.")] : [];
    game.show({ news: verdict?.news ?? waiting });
    reply.hidden = !verdict?.link;
    one(reply, "input").setAttribute("value", verdict?.link ?? "");
    secureLinks(reply);
  }

  on("state", (_before, state) => {
    showNotice(state);
    showCount("own", cardsLeft(state, 0));
    moveMarker();
    if (state.phase === "finished") showVerdict();
  });
  on("network", () => game.state?.phase === "finished" && showVerdict());
}
