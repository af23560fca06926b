// What two players say to each other: reactions, and asking for a new deal.

/** @import { Game } from "../game.js" */
/** @import { Actions } from "../ui/controls.js" */

import { pop } from "../board/anim.js";
import { all, fill, one, write } from "../dom.js";
import { on } from "../events.js";
import { sides } from "../predict.js";
import { announce } from "../ui/panel.js";
import { pref } from "../ui/prefs.js";
import { sound } from "../ui/sound.js";
import { playerName, rematchAsked, status, subject } from "../ui/status.js";

const BUBBLE_MS = 3000;

/** @type {(game: Game) => Actions} */
export function watchReactions(game) {
  const { table, transport } = game;
  let trayOpen = false;
  on("draw", ({ own }, flags) => {
    flags.canReact = own?.players[sides(own)[1]].connected && !pref("muted");
    flags.tray = trayOpen || own?.phase === "finished";
  });
  on("message", ({ type, seat, reaction }) => {
    const { state, setup } = game.picture;
    const [button] = type === "reaction" ? all(table, `.tray [value="${CSS.escape(reaction)}"]`) : [];
    if (!state || !button || pref("muted")) return;
    const bubble = one(table, `.who.${seat === sides(state)[0] ? "bottom" : "top"} .bubble`);
    pop(Object.assign(bubble, { textContent: button.textContent, hidden: false }));
    game.later(`bubble ${seat}`, BUBBLE_MS, () => bubble.toggleAttribute("hidden", true));
    if (seat === state.seat) return;
    sound("reaction");
    announce(game, `${playerName(state, seat, setup)}: ${button.textContent}`);
  });
  /** @param {HTMLElement} button */
  function press(button) {
    trayOpen = button.dataset.do === "tray" && !trayOpen;
    if (button.dataset.do === "react") transport.send({ type: "react", reaction: button.getAttribute("value") ?? "" });
    game.show({});
  }
  return { tray: press, react: press };
}

/** @type {(game: Game) => Actions} */
export function watchRequests(game) {
  const { setup } = game.picture;
  on("state", (before, state) => {
    if (!before || state.seat === null || state.round !== before.round) return;
    const [me, other] = sides(state);
    const withdrawn = before.players[me].wants_deal && !state.players[me].wants_deal;
    if (withdrawn || state.strict !== before.strict) game.rematchAt = -Infinity;
    if (withdrawn && state.last?.type === "keep_deal" && state.last.seat === other) {
      game.remark(fill(gettext("%s declined a new deal."), subject(state, other, setup)));
    } else if (state.strict !== before.strict) {
      game.remark(
        state.strict ? gettext("Strict play is on: wrong cards freeze your hand.") : gettext("Strict play is off."),
      );
    } else if (state.players[other].wants_deal && !before.players[other].wants_deal) {
      const asked = fill(gettext("%s asks for a new deal."), subject(state, other, setup));
      write(one(game.table, ".banner p"), asked);
      announce(game, state.phase === "finished" ? rematchAsked(state, setup) : asked);
      sound("arrival");
    }
  });
  // Someone who is reading the review is told when the table wants them.
  on("draw", ({ own }) => {
    for (const line of own ? all(document, "#review .called") : []) {
      line.hidden = own?.phase === "finished" && !own.players[sides(own)[1]].wants_deal;
      write(one(line, "p"), (own && rematchAsked(own, setup)) || status({ ...game.picture, notice: "" }));
    }
  });
  on("review", () => game.show({}));
  return {
    "keep-deal": () => game.transport.send({ type: "keep_deal" }),
    "new-deal": () =>
      game.own?.players.every(({ connected }) => connected)
        ? game.endRound("new_deal")
        : game.remark(gettext("A new deal needs both players at the table.")),
  };
}
