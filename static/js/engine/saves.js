// A solo game as it is kept: the twin of saves.py. The cards are rebuilt by playing its record through the rules.

/** @import { Save, Table } from "../types.js" */

import { PACK } from "./cards.js";
import { flipped, newTable, played } from "./lifecycle.js";
import { numbers } from "./numbers.js";
import { over } from "./rules.js";

/** @type {(table: Table) => Save} */
export function saveOf({ mode, record, round, level, pace_ms, easiest, phase, clock, beat, pauses, played }) {
  return {
    format: 1,
    mode,
    record,
    round,
    level,
    pace_ms,
    easiest,
    begun: phase !== "waiting",
    clock,
    beat,
    pauses,
    played,
  };
}

/** @type {(text?: string) => string[]} */
const cardsOf = (text = "") => text.match(/../g) ?? [];

/** @type {(position: Table["position"]) => boolean} */
const whole = (position) => String(Object.values(position).flat(2).filter(Boolean).sort()) === String([...PACK].sort());

/** @param {string} record Only its first line is read. */
export function dealOf(record) {
  const stacks = record.split("\n")[0].split(" ").map(cardsOf);
  const hands = stacks.slice(0, 2).map((hand) => hand.map((card) => (card === "--" ? null : card)));
  return { hands, decks: stacks.slice(2, 4), centre: stacks.slice(4, 6), reserves: stacks.slice(6) };
}

/** @type {(save: Save) => Table} Paused, if it is under way. Throws if it is damaged. */
export function tableOf(save) {
  const { format, mode, record, round, level, pace_ms, easiest, clock, beat, pauses } = save;
  const moves = record.split("\n").slice(1);
  /** @type {Table} */
  let table = { ...newTable(mode, dealOf(record)), phase: "playing" };
  const { hands, centre, reserves } = table.position;
  const shaped =
    hands.every((hand) => hand.length === 5) && centre.every((pile) => pile.length) && reserves.length === 2;
  for (const line of moves) {
    const [at, seat, card, detail] = line.split(" ");
    const next =
      card === "flip" ? flipped(table, +seat, +at, () => cardsOf(detail)) : played(table, +seat, card, +detail, +at);
    if (typeof next === "string" || table.phase !== "playing") throw new Error(line);
    table = next;
  }
  const counts = [round - 1, clock, beat, pauses, pace_ms ?? 0].every((count) => Number.isInteger(count) && count >= 0);
  const levels = [level, easiest?.level ?? level].every((name) => Object.keys(numbers.paces).includes(name));
  if (format !== 1 || !shaped || !counts || !levels || table.record !== record || !whole(table.position))
    throw new Error();
  const phase = !(save.begun || moves.length) ? "waiting" : over(table.position) ? "finished" : "paused";
  return {
    ...{ ...table, round, level, pace_ms, easiest, beat, phase, played: Boolean(save.played) || table.played },
    clock: phase === "finished" ? table.clock : Math.max(clock, table.clock),
    pauses: Math.max(pauses, Number(phase === "paused")),
    pausedBy: { seat: 0, why: "left" },
  };
}
