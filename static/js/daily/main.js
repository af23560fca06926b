// The daily deal, which is played on the server.

/** @import { Game } from "../game.js" */
/** @import { Actions } from "../ui/controls.js" */

import { fill, one, seconds, write } from "../dom.js";
import { on } from "../events.js";
import { app, mount } from "../table.js";
import { Socket } from "../transport/socket.js";
import { watchBests } from "../ui/bests.js";
import { pausesMade } from "../ui/result.js";
import { shareText } from "../ui/share.js";

const MINUTE = 60_000;
const { socket = "", streak, nextIn, link } = one(app, ".table").dataset;
const NEXT_AT = Date.now() + Number(nextIn);

/** @type {(game: Game) => Actions} */
function daily(game) {
  watchBests(game);
  on("draw", ({ own }, flags) => {
    const [days, minutes] = [
      Number(streak) + Number(own?.phase === "finished"),
      Math.ceil((NEXT_AT - Date.now()) / MINUTE),
    ];
    const run = days ? fill(ngettext("Streak: %s day.", "Streak: %s days.", days), days) : "";
    const next = minutes > 0 ? fill(gettext("Next deal in %s h %s min."), Math.floor(minutes / 60), minutes % 60) : "";
    write(one(game.table, ".streak"), `${run} ${next}`);
    Object.assign(flags, { newDay: minutes <= 0, won: own?.winner === 0 });
    game.later("day", MINUTE / 4, () => game.show({}));
  });
  return {
    "share-time": async (button) => {
      const { day = "", time_ms = 0, pauses = 0 } = game.own ?? {};
      const text = fill(
        gettext("Speed, daily deal of %s: I won in %s, %s."),
        day,
        seconds(time_ms),
        pausesMade(pauses),
      );
      game.remark(await shareText(`${text} ${link}`, button));
    },
  };
}

mount((listener, signal) => new Socket(socket, { signals: "1" }, listener, signal), daily);
