/** @import { State } from "../types.js" */

import { sides } from "../predict.js";
import { pref } from "./prefs.js";

/** For each sound: its notes in hertz, the length of one in seconds, and its vibration in milliseconds. */
const SOUNDS = {
  play: { notes: [520], length: 0.05, buzz: [8] },
  theirs: { notes: [340], length: 0.05, buzz: [] },
  flip: { notes: [300, 420], length: 0.05, buzz: [12] },
  misfit: { notes: [150], length: 0.12, buzz: [30] },
  beaten: { notes: [440, 260], length: 0.08, buzz: [20, 40, 20] },
  tick: { notes: [660], length: 0.08, buzz: [] },
  go: { notes: [990], length: 0.2, buzz: [25] },
  arrival: { notes: [587, 784, 988], length: 0.14, buzz: [60, 60, 60] },
  win: { notes: [523, 659, 784, 1047], length: 0.11, buzz: [40, 40, 90] },
  end: { notes: [392, 330, 262], length: 0.14, buzz: [60] },
};

/** @type {AudioContext | undefined} */
let audio;

/** A browser allows sound only once the page has been touched. */
export function allowSound() {
  const wake = () => {
    if (!pref("sound")) return;
    audio ??= new AudioContext();
    if (audio.state !== "running") audio.resume().catch(() => {});
  };
  addEventListener("click", wake, true);
  addEventListener("keydown", wake, true);
}

/** @param {keyof typeof SOUNDS} name */
export function sound(name) {
  if (!pref("sound") || !audio) return;
  const { notes, length, buzz } = SOUNDS[name];
  if (buzz.length) navigator.vibrate?.(buzz);
  if (audio.state !== "running") return;
  for (const [index, frequency] of notes.entries()) {
    const at = audio.currentTime + index * length;
    const tone = new OscillatorNode(audio, { type: "triangle", frequency });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.18, at).exponentialRampToValueAtTime(0.001, at + length * 1.6);
    tone.connect(volume).connect(audio.destination);
    tone.start(at);
    tone.stop(at + length * 1.6);
  }
}

/**
 * @param {State} before
 * @param {State} after
 * @param {boolean} foreseen The move was heard when it was made.
 */
export function soundOfChange(before, after, foreseen) {
  const other = sides(after)[1];
  if (before.phase !== "finished" && after.phase === "finished") {
    sound(after.winner !== null && (after.mode === "local" || after.winner === after.seat) ? "win" : "end");
  } else if (before.phase !== "playing" && after.phase === "playing") sound("go");
  else if (after.flips > before.flips) sound("flip");
  else if (after.mode === "online" && after.players[other].connected && !before.players[other].connected) {
    sound("arrival");
  } else if (!foreseen && after.phase === "playing" && String(before.centre) !== String(after.centre)) sound("theirs");
}
