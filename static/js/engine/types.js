/** @import { Card, Change, Opponent, PausedBy, Phase, Position } from "../types.js" */

/**
 * @typedef {{seat: number, cards: number}} HeadStart Whom it favours, and by how much.
 *
 * @typedef {object} Kept What a table and its save share. The names are those of saves.py.
 * @property {"computer" | "local"} mode
 * @property {string} record
 * @property {number} round
 * @property {string} level
 * @property {number | null} pace_ms
 * @property {Opponent | null} easiest
 * @property {boolean} level_changed The computer has played this round at more than one level or pace.
 * @property {number} clock
 * @property {number} beat
 * @property {number} pauses
 * @property {boolean} played
 * @property {boolean} strict The round has been played under strict play throughout.
 * @property {HeadStart | null} head_start
 * @property {HeadStart} earned What the head start will be if it is switched on.
 * @property {number[]} winners Of the last two rounds.
 *
 * @typedef {Kept & {format: number, begun: boolean}} Save
 *
 * @typedef {object} InPlay What only an open table has.
 * @property {Position} position
 * @property {number[] | null} dealt Each player's cards, in a round with a head start.
 * @property {Phase} phase
 * @property {number} flips
 * @property {Card[]} recycled
 * @property {number} clockAt
 * @property {boolean[]} ready
 * @property {Change} last
 * @property {PausedBy} [pausedBy]
 * @property {boolean} [damaged]
 *
 * @typedef {Kept & InPlay} Table
 */

export {};
