// Plays the mixer's samples as buffers laid end to end. A page over plain http has no AudioWorklet.

const RATE = 48000;
const LEAST_AHEAD_SECONDS = 0.06;
const MOST_AHEAD_SECONDS = 0.3;

/** @type {AudioContext | undefined} */
let context;
/** On the context's clock. */
let filledUntil = 0;
let askedAt = 0;

// A browser lets sound start only from a gesture.
for (const gesture of ["pointerup", "touchend", "keydown"]) {
  addEventListener(gesture, () => void (context ??= new AudioContext({ sampleRate: RATE })).resume(), true);
}

/** How many samples would fill the time until the frame after the next. */
export function wanted() {
  if (context?.state !== "running") return 0;
  const now = context.currentTime;
  const ahead = Math.min(Math.max(2.5 * (now - askedAt), LEAST_AHEAD_SECONDS), MOST_AHEAD_SECONDS);
  askedAt = now;
  if (filledUntil < now) filledUntil = Math.ceil((now + 0.01) * RATE) / RATE;
  return Math.max(0, Math.round((now + ahead - filledUntil) * RATE));
}

/** @param {Float32Array} samples Left and right in turn. */
export function play(samples) {
  if (!context) return;
  const buffer = context.createBuffer(2, samples.length / 2, RATE);
  for (const side of [0, 1]) {
    const channel = buffer.getChannelData(side);
    for (let at = 0; at < channel.length; at++) channel[at] = samples[2 * at + side];
  }
  const source = new AudioBufferSourceNode(context, { buffer });
  source.connect(context.destination);
  source.start(filledUntil);
  filledUntil += buffer.duration;
}
