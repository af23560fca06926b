// Plays strokes through Web Audio, and keeps the audio going as far as the browser allows.

/** @import { Stroke } from "./recipes.js" */

/** The overtones of each material, as multiples of its pitch. Each is quieter and shorter than the one before. */
const OVERTONES = { thud: [1], wood: [1, 2.6, 4.3], bell: [1, 2, 3.01] };
const SILENT = 0.0005;
const NOISE_SECONDS = 0.5;

/** @type {{audio: AudioContext, noise: AudioBuffer} | undefined} */
let output;

/** Starts the audio, or starts it again after the browser has suspended, interrupted or closed it. */
export function wake() {
  if (!output || output.audio.state === "closed") {
    const audio = new AudioContext();
    const noise = audio.createBuffer(1, audio.sampleRate * NOISE_SECONDS, audio.sampleRate);
    noise.getChannelData(0).set(Float32Array.from({ length: noise.length }, () => Math.random() * 2 - 1));
    output = { audio, noise };
  }
  if (output.audio.state !== "running") output.audio.resume().catch(() => {});
}

/** @type {(strokes: Stroke[], pitch: number) => void} Audio that is not running plays nothing, and not later either. */
export function strike(strokes, pitch) {
  if (output?.audio.state !== "running") return;
  const { audio, noise } = output;
  for (const stroke of strokes) {
    const hertz = stroke.hertz * pitch;
    if (stroke.of === "paper") {
      const source = new AudioBufferSourceNode(audio, { buffer: noise, loop: true });
      // No two cards sound quite alike.
      const band = new BiquadFilterNode(audio, { type: "bandpass", frequency: hertz * (0.9 + Math.random() / 5) });
      shape(source, source.connect(band), stroke);
      continue;
    }
    for (const [index, multiple] of OVERTONES[stroke.of].entries()) {
      const tone = new OscillatorNode(audio, { frequency: hertz * multiple });
      shape(tone, tone, { ...stroke, loudness: stroke.loudness / 3 ** index, lasts: stroke.lasts / (index + 1) });
    }
  }
}

/** @type {(source: AudioScheduledSourceNode, sound: AudioNode, stroke: Stroke) => void} It rises, and dies away. */
function shape(source, sound, { loudness, lasts, at = 0, swell = 0.002 }) {
  const { context } = source;
  const start = context.currentTime + at;
  const volume = new GainNode(context, { gain: 0 });
  volume.gain.setValueAtTime(0, start);
  volume.gain.linearRampToValueAtTime(loudness, start + swell);
  volume.gain.exponentialRampToValueAtTime(SILENT, start + lasts);
  sound.connect(volume).connect(context.destination);
  source.start(start);
  source.stop(start + lasts);
}
