// The daily deal, which is played on the server and goes by the date where the player is.

/** @import { Game } from "../game.js" */
/** @import { Actions } from "../ui/controls.js" */

import { fill, one, write } from "../dom.js";
import { on } from "../events.js";
import { connectionFault } from "../present/status.js";
import { app, mount } from "../table.js";
import { ask } from "../transport/site.js";
import { Socket } from "../transport/socket.js";
import { watchBests } from "../ui/bests.js";
import { noteDailyDeal } from "../ui/offers.js";
import { shareText } from "../ui/share.js";

const MINUTE = 60_000;
const setup = one(app, ".table").dataset;
/** @type {{now: number, begun: string[], streaks: Record<string, number>}} The streak before each deal on offer. */
const calendar = JSON.parse(setup.calendar ?? "");
// The time is the server's, since a device's may be wrong. Only the time zone is the device's.
const skew = calendar.now - Date.now();
const now = () => new Date(Date.now() + skew);
const zone = -now().getTimezoneOffset();

/** @param {number} days From today. */
const localDate = (days) => new Date(now().getTime() + (zone + days * 1440) * MINUTE).toISOString().slice(0, 10);

const asked = new URLSearchParams(location.search).get("date") ?? "";
const [today, yesterday] = [localDate(0), localDate(-1)];
const day = Object.keys(calendar.streaks).includes(asked)
  ? asked
  : calendar.begun.includes(yesterday)
    ? yesterday
    : today;
const nextAt = new Date(`${[day, today].sort()[0]}T00:00`).setHours(24);
/** @type {{text: string, streak: number} | null} */
let summary = null;

/** @param {string | undefined} replay It is fetched ahead, since a browser shares only straight after a tap. */
async function summarise(replay) {
  const response = summary || !replay ? null : await ask(`${replay}summary/`);
  if (response?.ok) summary = await response.json();
}

/** @type {(game: Game) => Actions} */
function daily(game) {
  watchBests(game);
  if (day === today) noteDailyDeal();
  on("state", (_before, { replay }) => replay && summarise(replay).then(() => game.show({})));
  on("draw", () => {
    const { own } = game;
    const finished = own?.phase === "finished";
    const days = summary?.streak ?? (calendar.streaks[day] ?? 0) + Number(finished);
    const minutes = Math.ceil((nextAt - now().getTime()) / MINUTE);
    // Translators: Beside the daily deal. %s is the number of days in a row on which it was played.
    const run = days ? fill(ngettext("Streak: %s day.", "Streak: %s days.", days), days) : "";
    const left = { hours: Math.floor(minutes / 60), minutes: minutes % 60 };
    // Translators: Beside the daily deal. %(hours)s and %(minutes)s are numbers, each with a no-break space before its unit.
    const next = minutes > 0 ? fill(gettext("Next deal in %(hours)s h %(minutes)s min."), left) : "";
    write(one(game.table, ".streak"), `${run} ${next}`);
    const newDay = minutes <= 0;
    if (newDay !== game.viewer.newDay) game.show({ newDay });
    game.later("day", MINUTE / 4, () => game.show({}));
  });
  document.addEventListener("visibilitychange", () => game.show({}));
  return {
    "share-time": async (button) => {
      await summarise(game.own?.replay);
      game.remark(summary ? await shareText(summary.text, button) : connectionFault("lost"));
    },
  };
}

setup.socket = setup.socket?.replace(/[\d-]{10}/, day);
const query = { signals: "1", zone: String(zone) };
mount((listener, signal) => new Socket(setup.socket ?? "", query, listener, signal), daily);
