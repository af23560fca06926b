// What each sound is made of. Paper is a burst of filtered noise, and the table, a block or a bell is a struck tone.

/**
 * @typedef {object} Stroke
 * @property {"paper" | "thud" | "wood" | "bell"} of
 * @property {number} hertz The middle of the noise's band, or the tone's pitch.
 * @property {number} loudness From 0 to 1.
 * @property {number} lasts In seconds.
 * @property {number} [at] In seconds from the sound's start.
 * @property {number} [swell] How long it takes to reach its loudness. A card that slides has one, and a snap has none.
 *
 * @typedef {{strokes: Stroke[], buzz?: number[]}} Recipe `buzz` is its vibration, in milliseconds on and off.
 */

/** @type {(hertz: number, loudness: number, at?: number) => Stroke[]} A card's edge snaps, and the table answers. */
const landing = (hertz, loudness, at = 0) => [
  { of: "paper", hertz, loudness, lasts: 0.06, at },
  { of: "thud", hertz: hertz / 16, loudness: loudness * 0.6, lasts: 0.09, at },
];

/** @type {(hertz: number, lasts: number, at?: number) => Stroke} */
const slide = (hertz, lasts, at = 0) => ({ of: "paper", hertz, loudness: 0.3, lasts, at, swell: lasts * 0.6 });

/** @type {(hertz: number, at?: number) => Stroke} */
const knock = (hertz, at = 0) => ({ of: "wood", hertz, loudness: 0.4, lasts: 0.09, at });

/** @type {(notes: number[], apart: number, lasts: number, loudness?: number) => Stroke[]} */
const chime = (notes, apart, lasts, loudness = 0.16) =>
  notes.map((hertz, index) => ({ of: "bell", hertz, loudness, lasts, at: index * apart }));

/** @satisfies {Record<string, Recipe>} */
export const RECIPES = {
  play: { strokes: landing(2900, 0.8), buzz: [8] },
  // From across the table a card is duller, and is heard sliding before it lands.
  theirs: { strokes: [slide(1000, 0.07), ...landing(1300, 0.5, 0.05)] },
  flip: { strokes: [slide(3400, 0.11), ...landing(2200, 0.6, 0.1), ...landing(1900, 0.6, 0.17)], buzz: [12] },
  misfit: { strokes: [knock(170), knock(140, 0.09)], buzz: [30] },
  beaten: { strokes: [knock(220), slide(1500, 0.16, 0.03)], buzz: [20, 40, 20] },
  freeze: { strokes: chime([2640, 1980, 1480, 1110], 0.05, 0.3, 0.09), buzz: [120] },
  chain: { strokes: chime([1046], 0, 0.25, 0.08), buzz: [10] },
  last: { strokes: chime([1318, 1318], 0.08, 0.2, 0.08), buzz: [15, 30, 15] },
  reaction: { strokes: [knock(700), knock(930, 0.06)] },
  tick: { strokes: [knock(820)] },
  go: { strokes: [knock(1230), ...chime([1230], 0, 0.5)], buzz: [25] },
  // A doorbell.
  arrival: { strokes: chime([784, 622], 0.28, 0.9, 0.22), buzz: [60, 60, 60] },
  win: { strokes: chime([523, 659, 784, 1047, 1319], 0.09, 1.1), buzz: [40, 40, 90] },
  end: { strokes: chime([392, 330], 0.2, 0.8), buzz: [60] },
};
