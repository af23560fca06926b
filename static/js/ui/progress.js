// What a finished round means for this browser: a best, a streak, the next pace, a time to share.

/** @import { Game } from "../game.js" */
/** @import { State } from "../types.js" */

import { seconds } from "../dom.js";
import { paceOf } from "../engine/lifecycle.js";
import { numbers } from "../engine/numbers.js";
import { afterRound } from "../engine/people.js";
import { cardsLeft } from "../predict.js";
import { fetchNews } from "../transport/site.js";
import { pref, setPref } from "./prefs.js";
import { pausesMade } from "./result.js";
import { shareText } from "./share.js";
import { fill } from "./status.js";

const MINUTE = 60_000;
const OPENED = Date.now();

const estimate = () => pref("estimate") ?? { pace: numbers.matching.first, rounds: 0 };

/** @type {(game: Game, name: string) => void} */
export function chooseLevel({ transport, own }, name) {
  if (name !== "match") transport.send({ type: "level", level: name });
  else if (!own?.pace_ms) transport.send({ type: "level", level: "medium", pace_ms: estimate().pace });
}

/** @param {Record<string, number>} found The server's bests, or a new one. */
export function noteBests(found) {
  const better = Object.entries(found).filter(([kind, ms]) => ms < (pref("bests")[kind] ?? Infinity));
  if (better.length) setPref("bests", { ...pref("bests"), ...Object.fromEntries(better) });
}

/** @param {Game} game */
export function watchProgress(game) {
  const { setup } = game.picture;
  if (setup.mode === "lesson") return;
  /** @param {string} text */
  const add = (text) => game.show({ news: [...game.picture.news, text] });

  /** @param {State} state */
  async function checkBest(state) {
    const [kind, time] = [state.day ? "daily" : (state.easiest ?? state.mode), state.time_ms ?? 0];
    if (state.winner !== state.seat || state.pauses || state.ended !== "cards" || state.mode === "local") return;
    const beaten = time < (pref("bests")[kind] ?? Infinity);
    // A room's page has not asked the server for the bests.
    if (beaten && state.mode === "online") await fetchNews();
    if (beaten && time <= (pref("bests")[kind] ?? Infinity) && game.own?.phase === "finished")
      add(gettext("A new best!"));
    noteBests({ [kind]: time });
  }

  /** @param {State} state */
  function learnFrom(state) {
    if (state.easiest !== (state.pace_ms ? "match" : state.level)) return;
    const next = afterRound(estimate(), paceOf(state), cardsLeft(state, 0) - cardsLeft(state, 1));
    setPref("estimate", next);
    setPref("easyLosses", state.easiest === "easy" && state.winner === 1 ? pref("easyLosses") + 1 : 0);
    if (state.pace_ms) add(fill(gettext("Next pace: %s a card. Bring it down!"), seconds(next.pace, 2)));
  }

  /** @param {State} state */
  function tellDay(state) {
    const finished = state.phase === "finished";
    const days = Number(setup.streak) + Number(finished);
    const minutes = Math.ceil((Number(setup.nextIn) - (Date.now() - OPENED)) / MINUTE);
    const streak = days ? fill(ngettext("Streak: %s day.", "Streak: %s days.", days), days) : "";
    const next = minutes > 0 ? fill(gettext("Next deal in %s h %s min."), Math.floor(minutes / 60), minutes % 60) : "";
    game.panel.part(".streak").textContent = `${streak} ${next}`;
    game.panel.controls.get("next-day")?.toggleAttribute("hidden", minutes > 0);
    game.later("day", MINUTE / 4, () => tellDay(state));
  }

  game.watchers.push((before, state) => {
    const ended = state.phase === "finished" && before?.phase !== "finished";
    if (state.day && before?.phase !== state.phase) tellDay(state);
    if (setup.challenge) {
      if (ended) add(comparison(state, setup.challenge));
      return;
    }
    if (ended && before) checkBest(state);
    if (ended && before && !setup.socket && state.mode === "computer") learnFrom(state);
    // The pace is set between rounds, and never within one.
    if (state.phase === "waiting" && state.pace_ms && state.pace_ms !== estimate().pace) {
      game.transport.send({ type: "level", level: "medium", pace_ms: estimate().pace });
    }
  });
}

/** @type {(result: string, ms: number) => string} */
function inTime(result, ms) {
  const text = { won: gettext("won in %s"), lost: gettext("lost in %s") }[result] ?? gettext("a draw in %s");
  return fill(text, seconds(ms));
}

/** @type {(state: State, challenge: string) => string} */
function comparison({ winner, time_ms = 0, pauses }, challenge) {
  const theirs = JSON.parse(challenge);
  const mine = inTime(["won", "lost"][winner ?? 2], time_ms) + (pauses ? `, ${pausesMade(pauses)}` : "");
  const text = theirs.whole
    ? gettext("This time: %s. In the replay: %s.")
    : gettext("From that moment, this time: %s. In the replay: %s.");
  return fill(text, mine, inTime(theirs.result, theirs.time_ms));
}

/** @type {(game: Game, button: HTMLElement) => Promise<void>} */
export async function shareResult(game, button) {
  const [state, { challenge }] = [game.own, game.picture.setup];
  if (!state) return;
  const daily = gettext("Speed, daily deal of %s: I won in %s, %s.");
  const text = challenge
    ? `${gettext("Speed, on the same cards.")} ${comparison(state, challenge)}`
    : fill(daily, state.day ?? "", seconds(state.time_ms ?? 0), pausesMade(state.pauses ?? 0));
  game.remark(await shareText(`${text} ${button.dataset.link}`, button));
}
