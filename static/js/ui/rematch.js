// Between two rounds: asking for the next, and the few things that players can say.

/** @import { Game } from "../game.js" */

import { pop } from "../board/anim.js";
import { sides } from "../predict.js";
import { pref } from "./prefs.js";
import { keepAwake } from "./screen.js";
import { sound } from "./sound.js";
import { fill, playerName, rematchAsked, subject } from "./status.js";

const STEPPED_AWAY_MS = 60_000;
const BUBBLE_MS = 3000;

/** @param {Game} game Returns what one press on Rematch does: it asks or agrees, and is Ready for that round. */
export function watchRematch(game) {
  let askedAt = -Infinity;
  game.watchers.push((before, state) => {
    if (!before || state.seat === null) return;
    const [me, other] = sides(state);
    const name = subject(state, other, game.picture.setup);
    if (state.round !== before.round) {
      const present = !document.hidden && game.table.isConnected && performance.now() - askedAt < STEPPED_AWAY_MS;
      // A new release takes the page between rounds, by cancelling this.
      if (document.dispatchEvent(new Event("deal", { cancelable: true })) && present) game.ready();
    } else if (before.players[me].wants_deal && state.last?.type === "keep_deal" && state.last.seat === other) {
      game.remark(fill(gettext("%s declined a new deal."), name));
    } else if (!!state.strict !== !!before.strict) {
      game.remark(
        state.strict ? gettext("Strict play is on: wrong cards freeze your hand.") : gettext("Strict play is off."),
      );
    } else if (state.players[other].wants_deal && !before.players[other].wants_deal) {
      sound("arrival");
      if (state.phase === "finished") game.panel.say(rematchAsked(state, game.picture.setup));
    }
    const withdrawn = before.players[me].wants_deal && !state.players[me].wants_deal;
    if (withdrawn || state.round !== before.round || state.strict !== before.strict) askedAt = -Infinity;
  });
  return () => {
    if (game.panel.controls.get("again")?.hidden !== false) return;
    askedAt = performance.now();
    keepAwake(true);
    game.endRound("new_deal");
  };
}

/** @param {Game} game Returns what a press on a reaction does. */
export function watchReactions(game) {
  game.handlers.reaction = ({ seat, reaction }) => {
    const { state, setup } = game.picture;
    const button = game.table.querySelector(`.tray [value="${CSS.escape(reaction)}"]`);
    if (!state || !button || pref("muted")) return;
    const bubble = game.panel.part(`.who.${seat === sides(state)[0] ? "bottom" : "top"} .bubble`);
    bubble.textContent = button.textContent;
    bubble.hidden = false;
    pop(bubble);
    game.later(`bubble ${seat}`, BUBBLE_MS, () => bubble.toggleAttribute("hidden", true));
    if (seat === state.seat) return;
    sound("reaction");
    game.panel.say(`${playerName(state, seat, setup)}: ${button.textContent}`);
  };
  return (/** @type {HTMLElement} */ button) => {
    game.transport.send({ type: "react", reaction: button.getAttribute("value") ?? "" });
    game.panel.trayOpen = false;
    game.show({});
  };
}
