// Speaks the table as it changes: the piles always, and with Play by ear the hand as well.

/** @import { Game } from "../game.js" */
/** @import { Sight, Subject } from "./calls.js" */

import { all, fill, within } from "../dom.js";
import { HIDDEN } from "../engine/cards.js";
import { on } from "../events.js";
import { cardsLeft, sides, underWay } from "../predict.js";
import { pref, setPref } from "../ui/prefs.js";
import { call, changes, PILES, sentences } from "./calls.js";
import { speak } from "./voice.js";

// A page is not told when a screen reader has finished, so this estimates it from a usual rate of speech.
const MS_PER_LETTER = 45;

/** @type {(game: Game) => Sight} It reads the drawn table, so that the ear gets what the eye gets and no more. */
function look({ table, own }) {
  /** @param {Element} place */
  const cardIn = (place) => place.querySelector("[data-card]")?.getAttribute("data-card") ?? HIDDEN;
  const slots = all(table, "[data-hand=bottom] .slot");
  const hand = own ? own.players[sides(own)[0]].hand : [];
  return {
    tops: all(table, "[data-pile]").map(cardIn),
    hand: hand.map((card, slot) => card && cardIn(slots[slot])),
    blocked: own?.phase === "playing" && own.blocked,
  };
}

/** @param {Game} game */
export function watchEar(game) {
  const { table, signal } = game;
  let sight = look(game);
  let phase = "";
  /** @type {Map<Subject, number>} When each part of the latest utterance will have been heard. */
  let heardAt = new Map();

  /** @param {Subject[]} subjects Whatever the last utterance had no time to say follows them, as it is now. */
  function say(subjects) {
    let at = performance.now();
    const cutOff = [...heardAt].filter(([, time]) => time > at).map(([subject]) => subject);
    const calls = [];
    heardAt = new Map();
    for (const subject of new Set([...subjects, ...cutOff])) {
      calls.push(call(subject, sight));
      at += calls[calls.length - 1].length * MS_PER_LETTER;
      heardAt.set(subject, at);
    }
    speak(sentences(calls));
  }

  /** @param {Subject[]} subjects */
  const wanted = (subjects) => subjects.filter((subject) => pref("byEar") || PILES.includes(subject));

  function follow() {
    const before = { sight, phase };
    sight = look(game);
    phase = table.dataset.phase ?? "";
    // A screen reader keeps letter keys for itself, except inside an application.
    if (pref("byEar") && underWay(game.own)) table.setAttribute("role", "application");
    else table.removeAttribute("role");
    if (phase !== before.phase) {
      heardAt.clear();
      say(phase === "countdown" || phase === "playing" ? wanted([...PILES, "hand", "block"]) : []);
    } else if (phase === "playing") {
      const news = wanted(changes(before.sight, sight));
      if (news.length) say(news);
    }
  }

  /** @param {Subject[]} subjects */
  function repeat(subjects) {
    heardAt.clear();
    if (subjects.some((subject) => call(subject, sight))) say(subjects);
    else speak(gettext("Those cards are face down."));
  }

  function count() {
    const state = game.own;
    if (!state) return;
    const [yours, theirs] = sides(state).map((seat) => cardsLeft(state, seat));
    // Translators: Spoken on a key. %(yours)s and %(theirs)s are how many cards each player has left.
    speak(fill(pgettext("spoken", "You have %(yours)s, they have %(theirs)s."), { yours, theirs }));
  }

  /** @type {Record<string, () => void>} */
  const keys = {
    KeyH: () => repeat(["hand"]),
    KeyP: () => repeat([...PILES, "block"]),
    KeyC: count,
  };

  /** @param {KeyboardEvent} event */
  function press(event) {
    const typing = within(event, "input, textarea, select") || document.querySelector("dialog[open]");
    if (!typing && !(event.ctrlKey || event.altKey || event.metaKey || event.repeat)) keys[event.code]?.();
  }

  /** @param {MouseEvent} event */
  function accept(event) {
    if (!within(event, ".ear-offer")) return;
    setPref("byEar", true);
    table.focus({ preventScroll: true });
    speak(
      gettext(
        "Play by ear is on. Enter starts, 1 to 5 play, Space flips. H repeats the hand, P the piles, C the counts.",
      ),
    );
  }

  function showOffer() {
    for (const offer of all(document, ".ear-offer")) offer.hidden = pref("byEar");
  }

  on("draw", follow, signal);
  on("prefs", showOffer, signal);
  addEventListener("keydown", press, { signal });
  addEventListener("click", accept, { signal });
  showOffer();
}
