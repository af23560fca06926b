// Draws everything but the cards. The template says, by flags, when each of its parts is shown, pressed or enabled.

/** @import { Game } from "../game.js" */
/** @import { Flags, Picture, State } from "../types.js" */

import { pop } from "../board/anim.js";
import { spokenName } from "../board/faces.js";
import { all, fill, one, set, write } from "../dom.js";
import { on } from "../events.js";
import { sides, underWay } from "../predict.js";
import { pref } from "./prefs.js";
import { drawResult, outcome } from "./result.js";
import { holdScreen } from "./screen.js";
import { sound } from "./sound.js";
import { playerName, status } from "./status.js";

const ANNOUNCE_MS = 1500;

/** @type {(game: Game, text: string) => void} For a screen reader, in place of the pile tops. */
export function announce(game, text) {
  game.later("announce", null, () => {});
  write(one(game.table, ".announcer"), text);
}

/** @type {(game: Game, app: HTMLElement) => void} Call it last, so that each feature has added its own flags. */
export function watchPanel(game, app) {
  const { table, signal } = game;
  const flagged = all(app, "[data-when], [data-pressed], [data-enabled]");
  let announcedAt = -Infinity;

  /** @type {(picture: Picture, more: Flags) => void} */
  function draw(picture, more) {
    const { state, live, setup } = picture;
    const playing = live?.phase === "playing";
    for (const line of all(table, ".say p")) write(line, status(picture));
    one(table, ".say").classList.toggle("urgent", Boolean(picture.notice || playing || (state && !live)));
    applyFlags(flagged, { ...flagsOf(picture), ...more });
    if (drawResult(one(table, ".result"), live, picture) && live) announce(game, outcome(live, setup));
    if (live?.replay) set(one(table, "[data-do=replay]"), "href", live.replay);
    table.classList.toggle("blocked", playing && live.blocked);
    table.classList.toggle("shows-result", live?.phase === "finished");
    if (holdScreen(table, underWay(live)) && !app.querySelector("dialog[open]")) table.focus({ preventScroll: true });
    if (!state) return;
    set(table, "data-ended", state.ended ?? "");
    for (const [side, seat] of sides(state).entries())
      write(one(table, side ? "#name-top" : "#name-bottom"), playerName(state, seat, setup));
    if (playing) announceTops(state);
    else if (state.phase !== "finished") announce(game, "");
  }

  /** @param {State} state Says the pile tops at once and then at most every so often, leaving out those in between. */
  function announceTops(state) {
    const [region, tops] = [
      one(table, ".announcer"),
      fill(gettext("Left: %s. Right: %s."), ...state.centre.map(spokenName)),
    ];
    const wait = announcedAt + ANNOUNCE_MS - Date.now();
    game.later("announce", wait > 0 ? wait : null, () => announceTops(state));
    if (wait > 0 || region.textContent === tops) return;
    announcedAt = Date.now();
    write(region, tops);
  }

  /** @param {number} ms */
  function countDown(ms) {
    const [face, number] = [one(table, ".countdown"), Math.max(1, Math.ceil(ms / 1000 - 0.05))];
    write(face, String(number));
    pop(face);
    sound("tick");
    game.later("countdown", number > 1 ? ms - (number - 1) * 1000 : null, () => countDown((number - 1) * 1000));
  }

  /** @type {(before: State | null, state: State) => void} */
  function followCountdown(before, { phase, starts_in_ms = 0 }) {
    if (phase !== "countdown") game.later("countdown", null, () => {});
    else if (before?.phase !== phase) countDown(starts_in_ms);
  }

  on("draw", draw, signal);
  on("state", followCountdown, signal);
  signal.addEventListener("abort", () => holdScreen(table, false));
}

/** @type {(picture: Picture) => Flags} The phase, the link's state and the mode are flags too, by their names. */
function flagsOf({ link, live, own, setup }) {
  const [me, other] = own ? sides(own).map((seat) => own.players[seat]) : [];
  return {
    ...{ [live?.phase ?? ""]: true, [link]: true, [setup.mode ?? ""]: true, own, watching: live && !own },
    ...{
      underWay: underWay(live),
      beforePlay: live?.phase === "waiting" || (live?.phase === "paused" && live.paused_by?.why !== "stalled"),
    },
    ...{ damaged: own?.damaged, strict: own?.strict, fixed: own?.hidden_start, replay: live?.replay },
    ...{ ready: me?.ready, otherReady: other?.ready, asked: me?.wants_deal, otherAsked: other?.wants_deal },
    ...{ seen: pref("seen"), turned: pref("turned"), [`level:${live?.pace_ms ? "match" : live?.level}`]: true },
  };
}

/** @type {(parts: HTMLElement[], flags: Flags) => void} "own !damaged" holds if the first is set and the second is not. */
function applyFlags(parts, flags) {
  /** @param {string} condition */
  const holds = (condition) =>
    condition.split(" ").every((name) => !flags[name.replace("!", "")] === (name[0] === "!"));
  for (const part of parts) {
    const { when, pressed, enabled } = part.dataset;
    if (when) part.toggleAttribute("hidden", !holds(when));
    if (pressed) set(part, "aria-pressed", holds(pressed));
    if (enabled) part.toggleAttribute("disabled", !holds(enabled));
  }
}
