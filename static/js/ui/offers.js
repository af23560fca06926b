// What a result's offers remember from round to round, and what their buttons do. present/offer.js chooses the offer.

/** @import { Game } from "../game.js" */
/** @import { Presentation, Run, State } from "../types.js" */
/** @import { Actions } from "./controls.js" */

import { on } from "../events.js";
import { cardsLeft } from "../predict.js";
import { store } from "../transport/store.js";
import { pref, setPref } from "./prefs.js";

const KEY = "speed.offers";
const TABLES_REMEMBERED = 50;
const CLEAR_WIN_CARDS = 4;

/** @typedef {{declined: Record<string, string[]>, run: Run, dailyOn: string}} Memory `declined` is by table. */

/** @type {() => Memory} */
const recall = () => ({ declined: {}, run: { level: "", clearWins: 0, losses: 0 }, dailyOn: "", ...store.json(KEY) });

/** @param {Partial<Memory>} change */
const remember = (change) => store.put(KEY, { ...recall(), ...change });

const today = () => new Date().toDateString();

/** It has been played or suggested, and so is not suggested again today. */
export const noteDailyDeal = () => remember({ dailyOn: today() });

/** @type {(game: Game, state: State) => void} A round against the computer has ended, all at one level. */
export function noteSoloRound(game, state) {
  const level = state.easiest ?? "";
  const { run: last } = recall();
  const before = last.level === level ? last : { clearWins: 0, losses: 0 };
  const clearWin = state.winner === 0 && cardsLeft(state, 1) >= CLEAR_WIN_CARDS;
  const run = {
    level,
    clearWins: clearWin ? before.clearWins + 1 : 0,
    losses: state.winner === 1 ? before.losses + 1 : 0,
  };
  remember({ run });
  game.show({ run });
}

/** @type {(game: Game) => Actions} */
export function watchOffers(game) {
  /** @param {string} name */
  function decline(name) {
    const { [game.name]: here = [], ...elsewhere } = recall().declined;
    const declined = [...new Set([...here, name])];
    const latest = Object.entries({ ...elsewhere, [game.name]: declined }).slice(-TABLES_REMEMBERED);
    remember({ declined: Object.fromEntries(latest) });
    game.show({ declined });
  }

  /** @type {(before: State | null, state: State) => void} */
  function follow(before, state) {
    // To switch a rule off is to decline it.
    if (before?.strict && !state.strict) decline("strict");
    if (before?.head_start && !state.head_start && state.last?.type === "head_start") decline("head_start");
    if (state.phase !== "finished" || before?.phase === "finished") return;
    const { declined, run, dailyOn } = recall();
    game.show({
      declined: declined[game.name] ?? [],
      run,
      dailyDue: before !== null && dailyOn !== today(),
      nameDue: before !== null && !pref("askedName"),
    });
  }

  /** @param {Presentation} presentation These two are made once, whether or not they are answered. */
  function noteShown({ offer }) {
    if (offer?.name === "daily") noteDailyDeal();
    if (offer?.name === "name" && !pref("askedName")) setPref("askedName", true);
  }

  on("state", follow, game.signal);
  on("draw", noteShown, game.signal);
  return {
    "accept-offer": () => {
      const type = game.presentation?.offer?.name;
      if (type) game.transport.send({ type, on: true });
      game.show({ answered: true });
    },
    "decline-offer": () => {
      const name = game.presentation?.offer?.name;
      if (name && name !== "daily") decline(name);
      game.show({ answered: true });
    },
  };
}
