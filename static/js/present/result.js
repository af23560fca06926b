// The end of a round, in words.

/** @import { Result, State, Viewer } from "../types.js" */

import { fill, seconds } from "../dom.js";
import { cardsLeft } from "../predict.js";
import { absence, countsNext, request } from "./others.js";
import { about, isViewer, sentences } from "./people.js";
import { storageFault, watching } from "./status.js";

/** @type {(state: State, viewer: Viewer) => Result} */
export function result(state, viewer) {
  return {
    ...verdict(state, viewer),
    news: sentences(...viewer.news, viewer.advice, countsNext(state, viewer)),
    next: viewer.notice || next(state, viewer),
  };
}

/** @type {(state: State, viewer: Viewer) => Pick<Result, "outcome" | "won" | "detail">} */
function verdict(state, viewer) {
  const { winner, seat, players } = state;
  if (seat !== null && players[seat].newcomer) {
    return {
      outcome: gettext("The seat is yours"),
      won: false,
      detail: gettext("The last round here was played before you took it."),
    };
  }
  // Whoever has taken a seat since neither won nor lost this round.
  const names = viewer.names.map((name, each) => (players[each].newcomer ? "" : name));
  const ofRound = { ...viewer, names };
  return {
    outcome: outcome(state, ofRound),
    won: winner !== null && (state.mode === "local" || winner === seat),
    detail: state.caption ?? sentences(ending(state, ofRound), duration(state)),
  };
}

/** @type {(state: State, viewer: Viewer) => string} */
function outcome(state, viewer) {
  const { winner } = state;
  // Translators: The heading of the result of a round that was never played out.
  if (state.ended === "called_off") return gettext("Called off");
  // Translators: The heading of a round's result.
  if (winner === null) return gettext("A draw");
  // Translators: The heading of a round's result.
  if (isViewer(state, winner)) return gettext("You win!");
  // Translators: The heading of a round's result.
  if (state.mode === "computer") return gettext("The computer wins");
  return about(state, viewer, winner, {
    // Translators: The heading of a round's result. %(name)s is a player's name.
    named: gettext("%(name)s wins"),
    // Translators: The heading of a round's result.
    friend: gettext("Your friend wins"),
    // Translators: The heading of a round's result.
    opponent: gettext("Your opponent wins"),
  });
}

/** @type {(state: State, viewer: Viewer) => string} */
function ending(state, viewer) {
  const { winner, ended } = state;
  if (ended === "called_off" && viewer.kind === "match") return gettext("The host has ended the party.");
  if (ended === "called_off") return gettext("Time ran out before the first card.");
  if (ended === "draw") return gettext("No flip could help either hand.");
  // Translators: In a round's result, when both players' clocks ran out.
  if (ended === "time" || winner === null) return gettext("Time ran out.");
  const loser = 1 - winner;
  if (ended === "cards") return margin(state, viewer, loser);
  return isViewer(state, loser) ? ownDefault(state) : theirDefault(state, viewer, loser);
}

/** @type {(state: State, viewer: Viewer, loser: number) => string} */
function margin(state, viewer, loser) {
  const count = cardsLeft(state, loser);
  if (isViewer(state, loser)) {
    // Translators: In a round's result. %s is a number of cards.
    return fill(ngettext("You had %s card left.", "You had %s cards left.", count), count);
  }
  if (state.mode === "computer") {
    // Translators: In a round's result. %s is a number of cards.
    return fill(ngettext("The computer had %s card left.", "The computer had %s cards left.", count), count);
  }
  const forms = {
    // Translators: In a round's result. %(name)s is the loser's name, and %(count)s a number of cards.
    named: ngettext("%(name)s had %(count)s card left.", "%(name)s had %(count)s cards left.", count),
    // Translators: In a round's result. %(count)s is a number of cards.
    friend: ngettext("Your friend had %(count)s card left.", "Your friend had %(count)s cards left.", count),
    // Translators: In a round's result. %(count)s is a number of cards.
    opponent: ngettext("Your opponent had %(count)s card left.", "Your opponent had %(count)s cards left.", count),
  };
  return about(state, viewer, loser, forms, { count });
}

/** @param {State} state How the viewer lost, when it was not by the cards. */
function ownDefault({ ended, forfeit_reason }) {
  // Translators: In a round's result.
  if (ended === "resign") return gettext("You resigned.");
  if (forfeit_reason === "removed") return gettext("The host removed you from the party.");
  return forfeit_reason ? gettext("You left the party.") : gettext("Your time ran out.");
}

/** @type {(state: State, viewer: Viewer, loser: number) => string} */
function theirDefault(state, viewer, loser) {
  if (state.ended === "resign") {
    return about(state, viewer, loser, {
      // Translators: In a round's result. %(name)s is the loser's name.
      named: gettext("%(name)s resigned."),
      // Translators: In a round's result.
      friend: gettext("Your friend resigned."),
      // Translators: In a round's result.
      opponent: gettext("Your opponent resigned."),
    });
  }
  if (state.forfeit_reason === "removed") return gettext("The host removed the other player from the party.");
  if (state.forfeit_reason) return gettext("The other player left the party.");
  return about(state, viewer, loser, {
    // Translators: In a round's result. %(name)s is the loser's name.
    named: gettext("%(name)s ran out of time."),
    opponent: gettext("Your opponent ran out of time."),
  });
}

/** @param {State} state */
function duration({ ended, time_ms = 0, day, pauses = 0 }) {
  if (ended === "called_off" || (ended === "forfeit" && !time_ms)) return "";
  const time = seconds(time_ms);
  // Translators: In a round's result. %s is a time, such as "31.2 s".
  if (!day) return fill(gettext("The round took %s."), time);
  // Translators: In the daily deal's result. %s is a time, such as "31.2 s".
  if (!pauses) return fill(gettext("The round took %s, with no pauses."), time);
  const text = ngettext(
    // Translators: In the daily deal's result. %(time)s is a time, such as "31.2 s", and %(pauses)s a number.
    "The round took %(time)s, with %(pauses)s pause.",
    "The round took %(time)s, with %(pauses)s pauses.",
    pauses,
  );
  return fill(text, { time, pauses });
}

/** @type {(state: State, viewer: Viewer) => string} What the next round is waiting for. */
function next(state, viewer) {
  if (viewer.kind === "match") return state.ended === "draw" ? gettext("A draw is dealt again.") : "";
  if (state.seat === null) return watching(state, viewer);
  const replayWaits = viewer.offline && !state.replay && (viewer.kind === "computer" || viewer.kind === "local");
  return sentences(
    absence(state, viewer),
    request(state, viewer),
    replayWaits && gettext("The replay will come when the network is back."),
    storageFault(state),
  );
}
