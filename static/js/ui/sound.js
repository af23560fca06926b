/** @import { Game } from "../game.js" */
/** @import { State } from "../types.js" */

import { LAST_CARDS } from "../board/board.js";
import { on } from "../events.js";
import { cardsLeft, sides } from "../predict.js";
import { pref } from "./prefs.js";

/** For each sound: its notes in hertz, the length of one in seconds, and its vibration in milliseconds. */
const SOUNDS = {
  play: { notes: [520], length: 0.05, buzz: [8] },
  theirs: { notes: [340], length: 0.05, buzz: [] },
  flip: { notes: [300, 420], length: 0.05, buzz: [12] },
  misfit: { notes: [150], length: 0.12, buzz: [30] },
  beaten: { notes: [440, 260], length: 0.08, buzz: [20, 40, 20] },
  freeze: { notes: [1320, 990, 740, 555], length: 0.06, buzz: [120] },
  chain: { notes: [660, 880], length: 0.05, buzz: [10] },
  last: { notes: [880, 880], length: 0.06, buzz: [15, 30, 15] },
  reaction: { notes: [700, 930], length: 0.06, buzz: [] },
  tick: { notes: [660], length: 0.08, buzz: [] },
  go: { notes: [990], length: 0.2, buzz: [25] },
  arrival: { notes: [587, 784, 988], length: 0.14, buzz: [60, 60, 60] },
  win: { notes: [523, 659, 784, 1047], length: 0.11, buzz: [40, 40, 90] },
  end: { notes: [392, 330, 262], length: 0.14, buzz: [60] },
};

/** @type {AudioContext | undefined} */
let audio;

/** A browser allows sound only once the page has been touched. */
function wake() {
  if (!pref("sound") || !window.AudioContext) return;
  audio ??= new AudioContext();
  if (audio.state !== "running") audio.resume().catch(() => {});
}
addEventListener("click", wake, true);
addEventListener("keydown", wake, true);

/** @type {(name: keyof typeof SOUNDS, pitch?: number) => void} */
export function sound(name, pitch = 1) {
  if (!pref("sound") || !audio) return;
  const { notes, length, buzz } = SOUNDS[name];
  if (buzz.length) navigator.vibrate?.(buzz);
  if (audio.state !== "running") return;
  for (const [index, frequency] of notes.entries()) {
    const at = audio.currentTime + index * length;
    const tone = new OscillatorNode(audio, { type: "triangle", frequency: frequency * pitch });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.18, at).exponentialRampToValueAtTime(0.001, at + length * 1.6);
    tone.connect(volume).connect(audio.destination);
    tone.start(at);
    tone.stop(at + length * 1.6);
  }
}

const LONG_CHAIN = 3;

/** @param {Game} game Sounds each change, but for one's own play, which was heard when it was made. */
export function watchSounds(game) {
  let chain = 0;
  /** @type {(before: State | null, after: State) => void} */
  function hear(before, after) {
    if (!before) return;
    const [other, { last }] = [sides(after)[1], after];
    const mover = [0, 1].find(
      (seat) => after.round === before.round && cardsLeft(after, seat) < cardsLeft(before, seat),
    );
    if (mover !== undefined) chain = before.last?.type === "play" && before.last.seat === mover ? chain + 1 : 1;
    const ours = after.mode === "local" || mover === after.seat;
    if (before.phase !== "finished" && after.phase === "finished") {
      sound(after.winner !== null && (after.mode === "local" || after.winner === after.seat) ? "win" : "end");
    } else if (before.phase !== "playing" && after.phase === "playing") sound("go");
    else if (after.flips > before.flips) sound("flip");
    else if (after.players[other].connected && !before.players[other].connected) sound("arrival");
    else if (mover !== undefined) {
      const long = ours && chain >= LONG_CHAIN;
      if (long) game.board.cheer(last?.pile ?? 0, chain);
      if (cardsLeft(after, mover) <= LAST_CARDS) sound("last", ours ? 1 : 0.5);
      else if (long) sound("chain", 1.12 ** Math.min(8, chain - LONG_CHAIN));
      else if (!ours) sound("theirs");
    }
  }
  on("state", hear, game.signal);
}
