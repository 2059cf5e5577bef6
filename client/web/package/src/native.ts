// The WebAssembly module, as ../../bridge/main.cpp defines it. Times are from performance.now().
import start from './statecraft.mjs';
import type * as types from './types.ts';

/** What the module needs of the page. The bytes that it hands over last only for the call. */
export interface Host {
  /** The URL is empty for the server that the user named. */
  send(message: Uint8Array<ArrayBuffer>, url: string): void;
  loadAsset(hash: string): Uint8Array | undefined;
  keepAsset(hash: string, content: Uint8Array): void;
  /** To refuse the server's key, return why. */
  checkKey(key: string): string | undefined;
}

export interface Status {
  /** Counts the scenes so far. */
  scene: number;
  reconnecting: boolean;
  spectating: boolean;
  download: types.Download | undefined;
  ending: types.Ending | undefined;
}

/** Rows of numbers, which last until the next call, and text with a NUL after each piece. */
export interface Packed {
  numbers: Float64Array;
  text: string;
}

export interface NativeScene extends Omit<types.Scene, 'images' | 'sounds'> {
  catalog: types.Catalog & { images: number; sounds: number };
}

export interface NativeOptions extends Required<types.Options> {
  listsRooms: boolean;
  /** The names of the keys that there are, in lower case. */
  keys: ReadonlySet<string>;
}

export interface Native {
  receive(message: ArrayBuffer, now: number): void;
  update(now: number): void;
  status(): Status;
  scene(): NativeScene | undefined;
  /** The scenery is 0. Then come the images, and then the sounds. */
  asset(index: number): Uint8Array<ArrayBuffer> | undefined;
  takeEvents(): types.GameEvent[];
  takeChat(): types.ChatLine | undefined;
  takeAnswer(): types.Answer | undefined;
  takeMessage(): { name: string; json: string } | undefined;
  /** These two give JSON. */
  contents(entity: number): string;
  savedContents(): string;
  entities(): Packed | undefined;
  room(): Packed | undefined;
  draw(width: number, height: number, density: number, overlay: types.Overlay, now: number): Packed | undefined;
  panels(): types.Panels | undefined;
  graphs(now: number): types.Graphs;
  rooms(): types.ListedRoom[] | undefined;
  roster(): types.Member[];
  saved(): [string, number][];
  playhead(): types.Playhead | undefined;
  focus(): number;
  leave(): void;
  say(text: string): void;
  watch(backward: boolean): void;
  command(name: string, argument: string): void;
  setInspecting(on: boolean): void;
  setFaults(latencyMs: number, jitterMs: number, loss: number): void;
  setStick(x: number, y: number): void;
  setAim(x: number, y: number): void;
  setButton(index: number, down: boolean): void;
  click(x: number, y: number): void;
  /** The rest go through the game's key bindings. */
  setKey(name: string, down: boolean): boolean;
  setPointer(x: number, y: number, pressing: boolean): void;
  setPadStick(x: number, y: number): void;
  setAimStick(x: number, y: number): void;
  releaseKeys(): void;
  delete(): void;
}

export interface Module {
  Client: new (options: NativeOptions, host: Host) => Native;
}

let loading: Promise<unknown> | undefined;

/** Fetches the WebAssembly ahead of need. It is looked for beside the package, unless `url` is given. */
export async function load(url?: string | URL): Promise<void> {
  loading ??= start({
    getRandomValue: () => crypto.getRandomValues(new Uint32Array(1))[0]!,
    ...(url === undefined ? {} : { locateFile: () => String(url) }),
  }).catch((error: unknown) => {
    loading = undefined;
    throw error;
  });
  await loading;
}

export async function loadModule(): Promise<Module> {
  await load();
  return (await loading) as Module;
}
