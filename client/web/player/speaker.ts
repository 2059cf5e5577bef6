import type { GameEvent } from 'statecraft-client';
import { recall, remember } from './memory.ts';
import type { Painter } from './painter.ts';

/** A crowd that lands together makes one sound, and not a deafening one. */
const leastGapSeconds = 0.05;
/** A sound this many metres from the middle of the screen is half as loud. */
const halvingMetres = 9;

/** Plays a game's sounds, from where they happen. */
export class Speaker {
  #context: AudioContext | undefined;
  #sounds: { buffer?: AudioBuffer; playedAt: number }[] = [];
  #volume = Number(recall('localStorage', 'volume') || 0.6);

  constructor() {
    // A browser stays silent until the player has done something.
    for (const name of ['pointerup', 'keydown']) addEventListener(name, () => void this.#context?.resume(), { capture: true });
  }

  get volume(): number {
    return this.#volume;
  }

  set volume(volume: number) {
    this.#volume = volume;
    remember('localStorage', 'volume', String(volume));
  }

  load(files: Blob[]): void {
    this.#sounds = files.map((file, index) => {
      const context = (this.#context ??= new AudioContext());
      const sound: { buffer?: AudioBuffer; playedAt: number } = { playedAt: -1 };
      file.arrayBuffer().then((bytes) => context.decodeAudioData(bytes)).then(
        (buffer) => (sound.buffer = buffer),
        (error: unknown) => console.warn(`this browser cannot play the game's sound ${index}`, error),
      );
      return sound;
    });
  }

  play({ sound: index, at }: GameEvent, painter: Painter): void {
    const context = this.#context;
    const sound = this.#sounds[index ?? -1];
    if (!sound?.buffer || context?.state !== 'running' || document.hidden || context.currentTime - sound.playedAt < leastGapSeconds) return;
    sound.playedAt = context.currentTime;
    const ear = painter.toMap({ x: painter.width / 2, y: painter.height / 2 });
    const [x, y] = at ? [(at.x - ear.x) / halvingMetres, (at.y - ear.y) / halvingMetres] : [0, 0];
    const source = new AudioBufferSourceNode(context, { buffer: sound.buffer });
    source
      .connect(new StereoPannerNode(context, { pan: 0.7 * Math.tanh(x) }))
      .connect(new GainNode(context, { gain: this.#volume / (1 + x * x + y * y) }))
      .connect(context.destination);
    source.start();
  }
}
