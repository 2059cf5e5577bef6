import { type Client, nativeOf } from './client.ts';
import { keyboardNames, mouseNames, padNames } from './key_names.ts';
import type { Native } from './native.ts';

function isTyping(target: EventTarget | null): boolean {
  return target instanceof HTMLElement && target.closest('input, textarea, select, dialog, [contenteditable]') !== null;
}

/** Plays by the keyboard, the mouse and gamepads, with the bindings that the game and the native window have. */
export class Controls {
  readonly #client: Client;
  readonly #listening = new AbortController();
  /** The sticks of the gamepad, as they last were. */
  #axes = [0, 0, 0, 0];

  /** The mouse aims and clicks in `canvas`, which shows the frames that `client.draw` gives. */
  constructor(client: Client, canvas: HTMLCanvasElement) {
    this.#client = client;
    const options = { signal: this.#listening.signal };
    const onKey = (event: KeyboardEvent, down: boolean) => {
      // macOS does not report keys that go up while Command is down.
      if (event.key === 'Meta') return this.release();
      const name = keyboardNames.get(event.code);
      if (name === undefined || (down && (isTyping(event.target) || event.metaKey || event.defaultPrevented))) return;
      const shortcut = event.ctrlKey && !name.endsWith('ctrl');
      if (this.#native?.setKey(name, down) && down && !shortcut) event.preventDefault();
    };
    const point = (event: MouseEvent) => {
      const scale = canvas.width / canvas.clientWidth;
      this.#native?.setPointer(event.offsetX * scale, event.offsetY * scale, (event.buttons & 1) !== 0);
    };
    const onButton = (event: MouseEvent, down: boolean) => this.#native?.setKey(mouseNames[event.button] ?? '', down);
    addEventListener('keydown', (event) => onKey(event, true), options);
    addEventListener('keyup', (event) => onKey(event, false), options);
    addEventListener('mouseup', (event) => onButton(event, false), options);
    addEventListener('blur', () => this.release(), options);
    addEventListener('focusin', (event) => isTyping(event.target) && this.release(), options);
    canvas.addEventListener('mousemove', point, options);
    canvas.addEventListener('mousedown', (event) => {
      point(event);
      onButton(event, true);
    }, options);
    canvas.addEventListener('contextmenu', (event) => event.preventDefault(), options);
    client.on('ended', () => this.close());
  }

  /** Reads the gamepads. Call once a frame. */
  poll(): void {
    const pads = (navigator.getGamepads?.() ?? []).filter((pad) => pad !== null);
    const native = this.#native;
    padNames.forEach((name, index) => native?.setKey(name, pads.some((pad) => pad.buttons[index]?.pressed)));
    const before = this.#axes;
    const furthest = (axis: number) =>
      pads.reduce((most, { axes }) => (Math.abs(axes[axis] ?? 0) > Math.abs(most) ? axes[axis]! : most), 0);
    const [x, y, aimX, aimY] = [furthest(0), furthest(1), furthest(2), furthest(3)];
    this.#axes = [x, y, aimX, aimY];
    if (x !== before[0] || y !== before[1]) this.setStick(x, -y);
    // A stick at rest trembles, which must not take the aim from the mouse.
    if (Math.max(Math.hypot(aimX, aimY), Math.hypot(before[2]!, before[3]!)) > 0.3) this.setAimStick(aimX, -aimY);
  }

  /** For sticks on the screen. Each axis runs from -1 to 1, y up. */
  setStick(x: number, y: number): void {
    this.#native?.setPadStick(x, y);
  }

  setAimStick(x: number, y: number): void {
    this.#native?.setAimStick(x, y);
  }

  /** Lets go of every key. */
  release(): void {
    this.#native?.releaseKeys();
    this.setStick(0, 0);
  }

  close(): void {
    this.release();
    this.#listening.abort();
  }

  get #native(): Native | undefined {
    return nativeOf.get(this.#client);
  }
}
