// These stand once, in games/engine/numbers.py, and come with the page.

/**
 * @typedef {object} Numbers
 * @property {Record<string, number>} paces
 * @property {number} slack
 * @property {number} mostHeadStart
 * @property {number} countdown
 * @property {{weights: number[], passed: number, oneOfSeveral: number, drawn: number, remembered: number}} hard
 * @property {{window: number, freeze: number, longFreeze: number, beaten: number}} fumbles
 * @property {{least: number, most: number, mostFixed: number}} evening
 * @property {{fastest: number, first: number, slowest: number, cardsPerE: number, leastWeight: number}} matching
 */

export const numbers = /** @type {Numbers} */ ({});
