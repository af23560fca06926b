// A solo game as it is kept: the twin of saves.py. The cards are rebuilt by playing its record through the rules.

/** @import { Save, Table } from "./types.js" */

import { PACK } from "./cards.js";
import { EVEN } from "./head_start.js";
import { flipped, newTable, played } from "./lifecycle.js";
import { numbers } from "./numbers.js";
import { over } from "./rules.js";

/** @type {(table: Table) => Save} */
export function saveOf(table) {
  return {
    format: 1,
    mode: table.mode,
    record: table.record,
    round: table.round,
    level: table.level,
    pace_ms: table.pace_ms,
    easiest: table.easiest,
    begun: table.phase !== "waiting",
    clock: table.clock,
    beat: table.beat,
    pauses: table.pauses,
    played: table.played,
    level_changed: table.level_changed,
    strict: table.strict,
    head_start: table.head_start,
    earned: table.earned,
    winners: table.winners,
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

/** @type {(mode: Table["mode"], record: string) => Table} Throws if the rules refuse the deal or a move. */
function playedThrough(mode, record) {
  /** @type {Table} */
  let table = { ...newTable(mode, dealOf(record)), phase: "playing" };
  const { hands, centre, reserves } = table.position;
  const shaped =
    hands.every((hand) => hand.length === 5) && centre.every((pile) => pile.length) && reserves.length === 2;
  for (const line of record.split("\n").slice(1)) {
    const [at, seat, card, detail] = line.split(" ");
    const next =
      card === "flip" ? flipped(table, +seat, +at, () => cardsOf(detail)) : played(table, +seat, card, +detail, +at);
    if (typeof next === "string" || table.phase !== "playing") throw new Error(line);
    table = next;
  }
  if (!shaped || table.record !== record || !whole(table.position)) throw new Error("not a record");
  return table;
}

/** @param {Save} save Whether all that is not in its record could be so. */
function isSound({ format, mode, round, level, pace_ms, easiest, clock, beat, pauses, head_start, earned, winners }) {
  /** @type {(value: number, most?: number) => boolean} */
  const isCount = (value, most = Infinity) => Number.isInteger(value) && value >= 0 && value <= most;
  return (
    format === 1 &&
    [round - 1, clock, beat, pauses, pace_ms ?? 0].every((count) => isCount(count)) &&
    [level, easiest?.level ?? level].every((name) => Object.keys(numbers.paces).includes(name)) &&
    [head_start ?? EVEN, earned].every(
      ({ seat, cards }) => isCount(seat, 1) && isCount(cards, numbers.mostHeadStart),
    ) &&
    (!head_start || mode === "local") &&
    winners.length <= 2 &&
    winners.every((seat) => isCount(seat, 1))
  );
}

/** @type {(save: Save) => Table} Paused, if it is under way. Throws if it is damaged. */
export function tableOf(stored) {
  const { head_start = null, earned = EVEN, winners = [] } = stored;
  const save = { ...stored, head_start, earned, winners };
  if (!isSound(save)) throw new Error("not a save");
  const table = playedThrough(save.mode, save.record);
  /** @type {Table["phase"]} */
  let phase = "waiting";
  if (save.begun || table.played) phase = over(table.position) ? "finished" : "paused";
  return {
    ...table,
    phase,
    round: save.round,
    level: save.level,
    pace_ms: save.pace_ms,
    easiest: save.easiest,
    level_changed: save.level_changed === true,
    beat: save.beat,
    played: Boolean(save.played) || table.played,
    clock: phase === "finished" ? table.clock : Math.max(save.clock, table.clock),
    pauses: Math.max(save.pauses, Number(phase === "paused")),
    pausedBy: { seat: 0, why: "left" },
    strict: save.strict === true,
    head_start,
    earned,
    winners,
  };
}
