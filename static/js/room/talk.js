// What two players say to each other: reactions, and asking for a new deal.

/** @import { Game } from "../game.js" */
/** @import { Presentation, State } from "../types.js" */
/** @import { Actions } from "../ui/controls.js" */

import { pop } from "../board/anim.js";
import { all, one, write } from "../dom.js";
import { on } from "../events.js";
import { sides } from "../predict.js";
import { refusal, request } from "../present/others.js";
import { label, sentences } from "../present/people.js";
import { announce } from "../ui/panel.js";
import { sound } from "../ui/sound.js";

const BUBBLE_MS = 3000;

/** @type {(game: Game) => Actions} */
export function watchReactions(game) {
  const { table, transport, viewer } = game;
  on("message", ({ type, seat, reaction }) => {
    const { state } = game;
    if (type !== "reaction" || !state || viewer.muted) return;
    const words = one(table, `.tray [value="${CSS.escape(reaction)}"]`).textContent?.trim();
    const bubble = one(table, `.who.${seat === sides(state)[0] ? "bottom" : "top"} .bubble`);
    pop(Object.assign(bubble, { textContent: words, hidden: false }));
    game.later(`bubble ${seat}`, BUBBLE_MS, () => bubble.toggleAttribute("hidden", true));
    if (seat === state.seat) return;
    sound("reaction");
    announce(game, `${label(state, viewer, seat)}: ${words}`);
  });
  return {
    tray: () => game.show({ trayOpen: !viewer.trayOpen }),
    react: (button) => {
      transport.send({ type: "react", reaction: button.getAttribute("value") ?? "" });
      game.show({ trayOpen: false });
    },
  };
}

/** @type {(before: State, state: State) => string} What either player has just switched, if anything. */
function ruleChange(before, state) {
  if (before.strict && !state.strict) return gettext("Strict play is off.");
  if (!before.strict && state.strict) return gettext("Strict play is on: wrong cards freeze your hand.");
  if (!before.head_start && state.head_start) return gettext("The head start is on.");
  return before.head_start && !state.head_start ? gettext("The head start is off.") : "";
}

/** @type {(game: Game) => Actions} */
export function watchRequests(game) {
  /** @type {(before: State | null, state: State) => void} */
  function follow(before, state) {
    if (!before || state.seat === null || state.round !== before.round) return;
    const [me, other] = sides(state);
    const withdrawn = before.players[me].wants_deal && !state.players[me].wants_deal;
    const change = ruleChange(before, state);
    // Nobody is made ready for a rule that they have not seen.
    if (withdrawn || change) game.rematchAt = -Infinity;
    if (withdrawn && state.last?.type === "keep_deal" && state.last.seat === other) {
      game.remark(refusal(state, game.viewer));
    } else if (change) {
      const wasReady = state.phase === "waiting" && before.players[me].ready;
      // Translators: The status line, after a change of the rules has cleared the reader's Ready.
      game.remark(sentences(change, wasReady && gettext("Press Ready again.")));
    } else if (state.players[other].wants_deal && !before.players[other].wants_deal) {
      announce(game, request(state, game.viewer));
      sound("arrival");
    }
  }

  /** @param {Presentation} presentation Someone who is reading the review is told when the table wants them. */
  function callFromReview(presentation) {
    const { own } = game;
    if (!own) return;
    for (const line of all(document, "#review .called")) {
      line.hidden = own.phase === "finished" && !own.players[sides(own)[1]].wants_deal;
      write(one(line, "p"), presentation.request || presentation.status);
    }
  }

  on("state", follow);
  on("draw", callFromReview);
  on("review", () => game.show({}));
  return {
    "keep-deal": () => game.transport.send({ type: "keep_deal" }),
    "new-deal": () =>
      game.own?.players.every(({ connected }) => connected)
        ? game.endRound("new_deal")
        : game.remark(gettext("A new deal needs both players at the table.")),
  };
}
