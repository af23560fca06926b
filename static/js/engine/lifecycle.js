// How a command changes a solo table: the twin of lifecycle.py. A string is a refusal.

/** @import { Command, Dealer, Opponent, Position, Shuffle } from "../types.js" */
/** @import { Table } from "./types.js" */

import { choose } from "./computer.js";
import { afterWin, EVEN, given, opposite, unevenCounts } from "./head_start.js";
import { numbers } from "./numbers.js";
import { anyFits, buried, deal, flip, over, play, tops, winner } from "./rules.js";
import { computerView } from "./view.js";

/** @type {(opponent: {level?: string, pace_ms?: number | null}) => number} */
export const paceOf = ({ level = "", pace_ms }) => pace_ms || numbers.paces[level];

/** @type {(mode: Table["mode"], position: Position) => Table} */
export function newTable(mode, position) {
  return {
    mode,
    ...laidOut(position),
    level: "easy",
    pace_ms: null,
    easiest: null,
    level_changed: false,
    beat: 0,
    round: 1,
    phase: "waiting",
    flips: 0,
    recycled: [],
    clock: 0,
    clockAt: 0,
    pauses: 0,
    ready: [false, false],
    played: false,
    last: { type: "join", seat: 0 },
    strict: false,
    head_start: null,
    earned: EVEN,
    winners: [],
  };
}

/** @param {Position} position What a table keeps of its deal. */
function laidOut(position) {
  const stacks = [...position.hands, ...position.decks, ...position.centre, ...position.reserves];
  const record = stacks.map((stack) => stack.map((card) => card ?? "--").join("")).join(" ");
  return { position, record, dealt: unevenCounts(position) };
}

/** @param {Table} table When the countdown ends or the computer plays, if either is to come. */
export function nextDue(table) {
  if (table.phase === "countdown") return table.clockAt;
  const its = table.mode === "computer" && table.phase === "playing" && canPlay(table.position);
  return its ? table.clockAt + table.beat - table.clock : null;
}

/** @type {(table: Table, command: Command, now: number, dealer: Dealer) => Table | string} */
export function apply(table, command, now, dealer) {
  const after = changed(table, command, now, dealer);
  const ended = typeof after !== "string" && after.phase === "finished" && table.phase !== "finished";
  return ended && after.mode === "local" ? afterRound(after) : after;
}

/** @type {typeof apply} */
function changed(table, command, now, dealer) {
  const { type, round } = command;
  const moving = type === "play" || type === "flip";
  if ((moving || type === "new_deal") && round !== table.round) return "stale";
  if (type === "flip" && command.flips !== table.flips) return "stale";
  if (moving && table.phase !== "playing") return "not_playing";
  switch (type) {
    case "play": {
      const seat = Number(table.mode === "local" && table.position.hands[1].includes(command.card ?? ""));
      return played(table, seat, command.card ?? "", command.pile ?? null, now);
    }
    case "flip":
      return flipped(table, 0, now, dealer.shuffle);
    case "tick": {
      if (now < (nextDue(table) ?? Infinity)) return table;
      if (table.phase === "countdown") return started(table, now);
      const { card, pile } = choose(table.level, computerView(table));
      return played(table, 1, card, pile, now);
    }
    case "ready":
      return ready(table, command.seat, now, dealer.countdown);
    case "pause": {
      if (table.phase !== "playing" && table.phase !== "countdown") return table;
      return {
        ...table,
        phase: "paused",
        clock: clockOn(table, now),
        pauses: table.pauses + 1,
        ready: [false, false],
        pausedBy: { seat: 0, why: command.why ?? "pause" },
        last: { type, seat: 0 },
      };
    }
    case "new_deal": {
      const { mode, level, pace_ms, played, head_start, earned, winners } = table;
      const position = given(dealer.position ?? deal(dealer.shuffle), head_start ?? EVEN);
      return {
        ...newTable(mode, position),
        level,
        pace_ms,
        played,
        head_start,
        earned,
        winners,
        round: table.round + 1,
        last: { type, seat: 0 },
      };
    }
    case "head_start":
      return setHeadStart(table, Boolean(command.on));
    case "level": {
      const { level = "", pace_ms = null } = command;
      if (table.mode !== "computer") return "not_allowed";
      if (level === table.level && pace_ms === table.pace_ms) return table;
      const levelled = { ...table, level, pace_ms, last: { type, seat: 0 } };
      return table.phase === "playing" ? facingComputer(levelled) : levelled;
    }
  }
  return "not_allowed";
}

/** @type {(table: Table, seat: number, card: string, pile: number | null, now: number) => Table | string} */
export function played(table, seat, card, pile, now) {
  const position = play(table.position, seat, card, pile);
  if (typeof position === "string") return position;
  pile = tops(position).indexOf(card);
  const [clock, pace] = [clockOn(table, now), paceOf(table)];
  let { beat } = table;
  if (seat === 1) beat = Math.max(beat, clock - numbers.slack) + pace;
  else if (!canPlay(table.position) && beat <= clock) beat = clock + pace - ((clock - beat) % pace);
  return moved({ ...table, last: { type: "play", seat, card, pile } }, position, `${seat} ${card} ${pile}`, now, beat);
}

/** @type {(table: Table, seat: number, now: number, shuffle: Shuffle) => Table | string} */
export function flipped(table, seat, now, shuffle) {
  /** @type {string[]} */
  let refill = [];
  const position = flip(table.position, (cards) => {
    refill = shuffle(cards);
    return refill;
  });
  if (typeof position === "string") return position;
  const recycled = refill.length ? [...new Set([...table.recycled, ...buried(table.position)])] : table.recycled;
  const counted = { ...table, flips: table.flips + 1, recycled, last: { type: "flip", seat } };
  return moved(counted, position, `${seat} flip ${refill.join("")}`.trim(), now, clockOn(table, now) + paceOf(table));
}

/** @type {(table: Table, position: Position, line: string, now: number, beat: number) => Table} */
function moved(table, position, line, now, beat) {
  const clock = clockOn(table, now);
  return {
    ...table,
    clock,
    clockAt: now,
    beat: table.mode === "computer" ? beat : 0,
    played: true,
    position,
    phase: over(position) ? "finished" : "playing",
    record: `${table.record}\n${clock} ${line}`,
  };
}

/** @type {(table: Table, seat: number | undefined, now: number, countdown: number) => Table | string} */
function ready(table, seat, now, countdown) {
  const local = table.mode === "local";
  if (seat && !local) return "not_allowed";
  const marks = table.ready.map((was, each) => was || (local ? (seat ?? each) : 0) === each);
  const waiting = table.phase === "waiting" || table.phase === "paused";
  if (!waiting || table.damaged || String(marks) === String(table.ready)) return table;
  const marked = { ...table, ready: marks, last: { type: "ready", seat: seat ?? 0 } };
  if (local && marks.includes(false)) return marked;
  return countdown ? { ...marked, phase: "countdown", clockAt: now + countdown } : started(marked, now);
}

/** @type {(table: Table, on: boolean) => Table | string} */
function setHeadStart(table, on) {
  if (table.mode !== "local" || (table.phase !== "waiting" && table.phase !== "finished")) return "not_allowed";
  if (on === Boolean(table.head_start)) return table;
  const switched = {
    ...table,
    head_start: on ? table.earned : null,
    earned: EVEN,
    winners: [],
    ready: [false, false],
    last: { type: "head_start", seat: 0 },
  };
  if (table.phase === "finished") return switched;
  return {
    ...switched,
    ...laidOut(given(table.position, table.head_start ? opposite(table.head_start) : table.earned)),
  };
}

/** @type {(table: Table) => Table} What a round on one device means for the head start. */
function afterRound(table) {
  const won = winner(table.position);
  if (won === null) return { ...table, winners: [] };
  const winners = [...table.winners.slice(-1), won];
  const next = afterWin(table.head_start ?? EVEN, table.position, 1 - won);
  return table.head_start ? { ...table, winners, head_start: next } : { ...table, winners, earned: next };
}

/** @type {(table: Table, now: number) => Table} */
function started(table, now) {
  const phase = over(table.position) ? "finished" : "playing";
  return facingComputer({ ...table, phase, clockAt: now, last: { type: "start" } });
}

/** @type {(table: Table) => Table} */
function facingComputer(table) {
  if (table.mode !== "computer") return table;
  /** @type {Opponent} */
  const opponent = { level: table.level, ...(table.pace_ms && { pace_ms: table.pace_ms }) };
  const soFar = table.easiest ?? opponent;
  return {
    ...table,
    easiest: paceOf(soFar) >= paceOf(opponent) ? soFar : opponent,
    level_changed: table.level_changed || soFar.level !== opponent.level || paceOf(soFar) !== paceOf(opponent),
    beat: table.beat || table.clock + paceOf(table),
  };
}

/** @type {(position: Position) => boolean} */
const canPlay = (position) => anyFits(position.hands[1], tops(position));

/** @type {(table: Table, now: number) => number} */
export const clockOn = ({ phase, clock, clockAt }, now) =>
  clock + (phase === "playing" ? Math.max(0, now - clockAt) : 0);
