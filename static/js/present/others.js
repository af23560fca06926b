// What is said of the other player: that they are away, ready, or asking for something.

/** @import { State, Viewer } from "../types.js" */

import { fill } from "../dom.js";
import { cardsLeft } from "../predict.js";
import { about, isVacant, nameOf, otherSeat } from "./people.js";

const CARDS_EACH = 20;

/** @type {(state: State, viewer: Viewer, seat: number, why: string | undefined) => string} What took them from play. */
export function interruption(state, viewer, seat, why) {
  switch (why) {
    case "pause":
      return about(state, viewer, seat, {
        // Translators: Why the round is paused. %(name)s is a player's name.
        named: gettext("%(name)s pressed Pause."),
        friend: gettext("Your friend pressed Pause."),
        opponent: gettext("Your opponent pressed Pause."),
      });
    case "hidden":
      return about(state, viewer, seat, {
        // Translators: Why the round is paused. %(name)s is a player's name.
        named: gettext("%(name)s switched to another tab or app."),
        friend: gettext("Your friend switched to another tab or app."),
        opponent: gettext("Your opponent switched to another tab or app."),
      });
    case "moved":
      return about(state, viewer, seat, {
        // Translators: Why the round is paused. %(name)s is a player's name.
        named: gettext("%(name)s opened the game somewhere else."),
        friend: gettext("Your friend opened the game somewhere else."),
        opponent: gettext("Your opponent opened the game somewhere else."),
      });
    case "stalled":
      return about(state, viewer, seat, {
        // Translators: The status line. %(name)s is a player's name.
        named: gettext("%(name)s’s connection has stalled."),
        friend: gettext("Your friend’s connection has stalled."),
        opponent: gettext("Your opponent’s connection has stalled."),
      });
    case "dropped":
      return about(state, viewer, seat, {
        // Translators: The status line. %(name)s is a player's name.
        named: gettext("%(name)s lost the connection."),
        friend: gettext("Your friend lost the connection."),
        opponent: gettext("Your opponent lost the connection."),
      });
    case "left":
      return about(state, viewer, seat, {
        // Translators: The status line. %(name)s is a player's name.
        named: gettext("%(name)s left or reloaded the page."),
        friend: gettext("Your friend left or reloaded the page."),
        opponent: gettext("Your opponent left or reloaded the page."),
      });
    default:
      return about(state, viewer, seat, {
        // Translators: The status line. %(name)s is a player's name.
        named: gettext("%(name)s is not here."),
        friend: gettext("Your friend is not here."),
        opponent: gettext("Your opponent is not here."),
      });
  }
}

/** @type {(state: State, viewer: Viewer) => string} Empty while the other player is at the table. */
export function absence(state, viewer) {
  const seat = otherSeat(state);
  const { connected, away } = state.players[seat];
  if (connected) return "";
  if (isVacant(state, seat))
    return gettext("Your friend has left this room. Their seat is free for whoever has the link.");
  if (away === "dropped") return interruption(state, viewer, seat, away);
  if (viewer.kind === "friends" && state.phase === "waiting") {
    return about(state, viewer, seat, {
      // Translators: The status line before a round. %(name)s is a friend's name.
      named: gettext("%(name)s is away from the table, and is being called if still on the site."),
      friend: gettext("Your friend is away from the table, and is being called if still on the site."),
    });
  }
  if (away !== "left") return interruption(state, viewer, seat, undefined);
  return about(state, viewer, seat, {
    // Translators: The status line. %(name)s is a player's name.
    named: gettext("%(name)s has left the table."),
    friend: gettext("Your friend has left the table."),
    opponent: gettext("Your opponent has left the table."),
  });
}

/** @type {(state: State, viewer: Viewer, seat: number) => string} */
export function awaitedReady(state, viewer, seat) {
  return about(state, viewer, seat, {
    // Translators: The status line. %(name)s is a player's name.
    named: gettext("Waiting for %(name)s to press Ready."),
    friend: gettext("Waiting for your friend to press Ready."),
    opponent: gettext("Waiting for your opponent to press Ready."),
  });
}

/** @type {(state: State, viewer: Viewer) => string} */
export function otherIsReady(state, viewer) {
  return about(state, viewer, otherSeat(state), {
    // Translators: The status line. %(name)s is a player's name.
    named: gettext("%(name)s is ready."),
    friend: gettext("Your friend is ready."),
    opponent: gettext("Your opponent is ready."),
  });
}

/** @type {(state: State, viewer: Viewer) => string} A request for a new deal or a rematch, if either player has made one. */
export function request(state, viewer) {
  const other = otherSeat(state);
  if (state.seat === null || isVacant(state, other)) return "";
  if (viewer.kind === "strangers" && !state.players[other].connected) return ""; // A stranger is not waited for.
  if (state.players[state.seat].wants_deal) {
    if (state.phase !== "finished") return gettext("You asked for a new deal.");
    return about(state, viewer, other, {
      // Translators: In a round's result, after pressing Rematch. %(name)s is a player's name.
      named: gettext("Waiting for %(name)s to agree."),
      friend: gettext("Waiting for your friend to agree."),
      opponent: gettext("Waiting for your opponent to agree."),
    });
  }
  if (!state.players[other].wants_deal) return "";
  if (state.phase === "finished") {
    return about(state, viewer, other, {
      // Translators: In a round's result. %(name)s is a player's name.
      named: gettext("%(name)s wants a rematch."),
      friend: gettext("Your friend wants a rematch."),
      opponent: gettext("Your opponent wants a rematch."),
    });
  }
  return about(state, viewer, other, {
    // Translators: A notice with the buttons Agree and Keep this deal. %(name)s is a player's name.
    named: gettext("%(name)s asks for a new deal."),
    friend: gettext("Your friend asks for a new deal."),
    opponent: gettext("Your opponent asks for a new deal."),
  });
}

/** @type {(state: State, viewer: Viewer) => string} */
export function refusal(state, viewer) {
  if (state.phase === "finished") {
    return about(state, viewer, otherSeat(state), {
      // Translators: In a round's result. %(name)s is a player's name.
      named: gettext("%(name)s does not want a rematch just now."),
      friend: gettext("Your friend does not want a rematch just now."),
      opponent: gettext("Your opponent does not want a rematch just now."),
    });
  }
  return about(state, viewer, otherSeat(state), {
    // Translators: The status line. %(name)s is a player's name.
    named: gettext("%(name)s declined a new deal."),
    friend: gettext("Your friend declined a new deal."),
    opponent: gettext("Your opponent declined a new deal."),
  });
}

/** @type {(state: State, viewer: Viewer) => string} Before Ready, how many cards each has. Empty with no head start. */
export function countsDealt(state, viewer) {
  if (!state.head_start) return "";
  const other = otherSeat(state);
  const [own, theirs] = [cardsLeft(state, 1 - other), cardsLeft(state, other)];
  if (state.mode === "local" || state.seat === null) {
    const text = ngettext(
      // Translators: With a head start, before a round. %(first)s and %(name)s are the players' names, and %(own)s and %(theirs)s their numbers of cards.
      "%(first)s has %(own)s card, %(name)s has %(theirs)s.",
      "%(first)s has %(own)s cards, %(name)s has %(theirs)s.",
      own,
    );
    return fill(text, { first: nameOf(state, viewer, 0), name: nameOf(state, viewer, 1), own, theirs });
  }
  const forms = {
    // Translators: With a head start, before a round. %(own)s and %(theirs)s are numbers of cards, and %(name)s is a friend's name.
    named: ngettext("You have %(own)s card, %(name)s %(theirs)s.", "You have %(own)s cards, %(name)s %(theirs)s.", own),
    friend: ngettext(
      // Translators: With a head start, before a round. %(own)s and %(theirs)s are numbers of cards.
      "You have %(own)s card, your friend %(theirs)s.",
      "You have %(own)s cards, your friend %(theirs)s.",
      own,
    ),
  };
  return about(state, viewer, other, forms, { own, theirs });
}

/** @type {(state: State, viewer: Viewer) => string} In a result, what the head start makes of the next deal. */
export function countsNext(state, viewer) {
  if (!state.head_start || state.seat === null) return "";
  const { seat, cards } = state.head_start;
  if (!cards) return gettext("The next deal is even.");
  const values = { fewer: CARDS_EACH - cards, more: CARDS_EACH + cards };
  if (state.mode !== "local" && seat === state.seat) {
    // Translators: In a round's result. %(fewer)s is the reader's number of cards, from 10 to 19, and %(more)s the other player's.
    return fill(gettext("Next deal: you start with %(fewer)s cards against %(more)s."), values);
  }
  const forms = {
    // Translators: In a round's result. %(name)s is a player's name, %(fewer)s their number of cards, from 10 to 19, and %(more)s the other player's.
    named: gettext("Next deal: %(name)s starts with %(fewer)s cards against %(more)s."),
    // Translators: In a round's result. %(fewer)s is the friend's number of cards, from 10 to 19, and %(more)s the reader's.
    friend: gettext("Next deal: your friend starts with %(fewer)s cards against %(more)s."),
  };
  return about(state, viewer, seat, forms, values);
}
