// What the person and the computer may see: the twin of view.py.

/** @import { ComputerView, State } from "../types.js" */
/** @import { Table } from "./types.js" */

import { HIDDEN } from "./cards.js";
import { numbers } from "./numbers.js";
import { blocked, tops, winner } from "./rules.js";

/** @type {(table: Table, now: number) => Omit<State, "ack">} */
export function view(table, now) {
  const { mode, round, phase, flips, last, position, easiest, winners } = table;
  const finished = phase === "finished";
  const won = finished ? winner(position) : null;
  return {
    mode,
    seat: 0,
    round,
    phase,
    flips,
    last,
    winner: won,
    centre: tops(position),
    reserves: position.reserves.map((reserve) => reserve.length),
    blocked: blocked(position),
    players: position.hands.map((hand, seat) => ({
      hand: seat && mode !== "local" ? hand.map((card) => card && HIDDEN) : hand,
      deck: position.decks[seat].length,
      ready: table.ready[seat] || (seat === 1 && mode === "computer"),
      connected: true,
      wants_deal: false,
    })),
    level: mode === "computer" ? table.level : undefined,
    pace_ms: table.pace_ms ?? undefined,
    starts_in_ms: phase === "countdown" ? Math.max(0, table.clockAt - now) : undefined,
    pauses: table.pauses || undefined,
    paused_by: phase === "paused" ? table.pausedBy : undefined,
    damaged: table.damaged,
    head_start: table.head_start ?? undefined,
    dealt: table.dealt ?? undefined,
    won_twice: (finished && winners.length === 2 && winners[0] === winners[1]) || undefined,
    ...(finished && { time_ms: table.clock, ended: won === null ? "draw" : "cards" }),
    ...(finished && easiest && { easiest: easiest.pace_ms ? "match" : easiest.level }),
  };
}

/** @type {(table: Table) => ComputerView} */
export function computerView({ position, recycled, record }) {
  /** @type {ComputerView["recent"]} */
  const recent = [];
  let { centre } = position;
  // Read off the centre piles, by taking back one move after another, as far as the last refill.
  for (const line of record.split("\n").slice(1).slice(-numbers.hard.remembered).reverse()) {
    const [, seat, card, detail] = line.split(" ");
    if (card === "flip" && detail) break;
    centre = centre.map((pile, index) => (card === "flip" || index === Number(detail) ? pile.slice(0, -1) : pile));
    recent.unshift({
      kind: card === "flip" ? card : seat === "1" ? "mine" : "theirs",
      tops: tops({ ...position, centre }),
    });
  }
  return {
    hand: position.hands[1],
    centre: tops(position),
    deck: position.decks[1].length,
    opponentHolds: position.hands[0].filter(Boolean).length,
    seen: [...new Set([...position.centre.flat(), ...recycled])],
    recent,
  };
}
