import { ArtCache } from './art_cache.ts';
import { allKeyNames } from './key_names.ts';
import { checkServerKey, playerKey } from './keys.ts';
import { loadModule, type Module, type Native, type Status } from './native.ts';
import { Sockets, socketUrl } from './sockets.ts';
import type * as types from './types.ts';
import { unpackEntities, unpackFrame } from './unpack.ts';

/** For the rest of the package. A client that has ended has none. */
export const nativeOf = new WeakMap<Client, Native>();

/** Why a client did not get its seat. */
export class EndedError extends Error {
  readonly reason: types.Ending['reason'];

  constructor(ending: types.Ending) {
    super(ending.message);
    this.name = 'EndedError';
    this.reason = ending.reason;
  }
}

type Listeners = { [Name in keyof types.Events]: Set<(detail: types.Events[Name]) => void> };
type AllOptions = types.Options & { listsRooms?: boolean };

/**
 * One player's part in a game. It keeps itself going, in a hidden tab too, and gets back to its seat
 * after a cut. Once it has ended, its calls do nothing.
 */
export class Client {
  readonly #listeners: Listeners = { scene: new Set(), event: new Set(), chat: new Set(), answer: new Set(), message: new Set(), ended: new Set() };
  readonly #sockets = new Sockets((message) => this.#receive(message), () => this.#keepUp());
  readonly #cache: ArtCache;
  readonly #timer: number;
  #status: Status;
  #scene: types.Scene | undefined;
  #rooms: types.ListedRoom[] | undefined;
  #updatedAt = 0;
  #telling = false;

  /** Starts to join. `connect` also waits for the seat. */
  static async open(link: string | URL, options: types.Options = {}): Promise<Client> {
    const url = socketUrl(link);
    if (url.startsWith('ws:') && globalThis.location?.protocol === 'https:' && !/^ws:..(localhost|127\.)/.test(url))
      throw new TypeError('a page on https can only connect to wss');
    for (const key of ['playerKey', 'serverKey'] as const) {
      if (options[key] && !/^[0-9a-f]{64}$/i.test(options[key])) throw new TypeError(`${key} must be 64 hex digits`);
    }
    const cache = new ArtCache(url);
    const [module] = await Promise.all([loadModule(), options.art === false ? undefined : cache.open()]);
    return new Client(module, url, cache, options);
  }

  private constructor(module: Module, url: string, cache: ArtCache, options: AllOptions) {
    const { name = '', room = '', invite = '', password = '', token = '', serverKey = '' } = options;
    const { makePrivate = false, spectate = false, art = true, predict = true, listsRooms = false } = options;
    const native = new module.Client(
      {
        name, room, invite, password, token, serverKey, makePrivate, spectate, art, predict, listsRooms,
        playerKey: options.playerKey || playerKey(name),
        keys: allKeyNames,
      },
      {
        send: (message, other) => this.#sockets.send(message, other || url),
        loadAsset: (hash) => cache.load(hash),
        keepAsset: (hash, content) => cache.keep(hash, content.slice()),
        checkKey: (key) => checkServerKey(url, key),
      },
    );
    nativeOf.set(this, native);
    this.#cache = cache;
    this.#status = native.status();
    this.#timer = setInterval(() => this.#keepUp(), 16);
  }

  /** Returns a function that stops the listening. */
  on<Name extends keyof types.Events>(name: Name, listener: (detail: types.Events[Name]) => void): () => void {
    this.#listeners[name].add(listener);
    return () => this.#listeners[name].delete(listener);
  }

  /** Waits for the first scene. Throws an EndedError if there is none. */
  joined(): Promise<types.Scene> {
    return new Promise((resolve, reject) => {
      if (this.#scene) return resolve(this.#scene);
      if (this.ending) return reject(new EndedError(this.ending));
      this.on('scene', resolve);
      this.on('ended', (ending) => reject(new EndedError(ending)));
    });
  }

  get scene(): types.Scene | undefined {
    return this.#scene;
  }

  get ending(): types.Ending | undefined {
    return this.#status.ending;
  }

  /** The server has fallen silent, and the last picture stays while the client tries to get back. */
  get reconnecting(): boolean {
    return this.#status.reconnecting;
  }

  get spectating(): boolean {
    return this.#status.spectating;
  }

  /** While art is coming. */
  get download(): types.Download | undefined {
    return this.#status.download;
  }

  /** The id of the entity to point a camera at, or 0. */
  get focus(): number {
    return this.#native?.focus() ?? 0;
  }

  get roster(): types.Member[] {
    return this.#native?.roster() ?? [];
  }

  /** The player's saved parameters that the server has confirmed are in its store. */
  get saved(): Map<string, number> {
    return new Map(this.#native?.saved());
  }

  /** The same for text and tables. */
  get savedContents(): Record<string, types.Value> {
    return JSON.parse(this.#native?.savedContents() ?? '{}') as Record<string, types.Value>;
  }

  /** An entity's shared text and tables, by name. They come a moment after the entity does. */
  contents(entity: number): Record<string, types.Value> {
    return JSON.parse(this.#native?.contents(entity) ?? '{}') as Record<string, types.Value>;
  }

  /** Only while the server is showing a recording. */
  get playhead(): types.Playhead | undefined {
    return this.#native?.playhead();
  }

  /** What `listRooms` waits for. */
  get rooms(): types.ListedRoom[] | undefined {
    return this.#rooms;
  }

  /** Every entity in view, as it should be drawn now. */
  entities(): types.Entity[] {
    this.#update();
    const packed = this.#native?.entities();
    return packed && this.#scene ? unpackEntities(packed, this.#scene.catalog) : [];
  }

  /** The room's own machine, if the game has one. */
  roomMachine(): types.Entity | undefined {
    this.#update();
    const packed = this.#native?.room();
    return packed && this.#scene && unpackEntities(packed, this.#scene.catalog)[0];
  }

  /** What the native window would draw now in so many pixels, of which a point of text takes `density`. */
  draw(width: number, height: number, density = 1, overlay: types.Overlay = {}): types.Frame | undefined {
    this.#update();
    const packed = this.#native?.draw(width, height, density, overlay, this.#updatedAt);
    return packed && unpackFrame(packed);
  }

  /** Call straight after `draw`. */
  panels(): types.Panels | undefined {
    return this.#native?.panels();
  }

  /** Each axis runs from -1 to 1, y up. */
  setStick(x: number, y: number): void {
    this.#native?.setStick(x, y);
  }

  /** A direction; 0, 0 for none. */
  setAim(x: number, y: number): void {
    this.#native?.setAim(x, y);
  }

  /** A press that is over before the next step still counts. Throws for a button that the game lacks. */
  setButton(name: string, down: boolean): void {
    const buttons = this.#scene?.catalog.buttons;
    if (!buttons) return;
    const index = buttons.findIndex((it) => it.localeCompare(name, 'en', { sensitivity: 'accent' }) === 0);
    if (index < 0) throw new RangeError(`the game has no button '${name}'; it has ${buttons.join(', ') || 'none'}`);
    this.#native?.setButton(index, down);
  }

  /** A point of the map. */
  click(x: number, y: number): void {
    this.#native?.click(x, y);
  }

  say(text: string): void {
    this.#native?.say(text.toWellFormed());
  }

  /** Each gets one 'answer'. */
  command(name: string, argument: string | number | boolean = ''): void {
    this.#native?.command(name, String(argument));
  }

  /** For a spectator: follow the next player, or the one before. */
  watch(backward = false): void {
    this.#native?.watch(backward);
  }

  /** Asks for the overlay's ranges and for round trips, which cost some traffic. */
  setInspecting(on: boolean): void {
    this.#native?.setInspecting(on);
  }

  /** Call several times a second. */
  graphs(): types.Graphs | undefined {
    return this.#native?.graphs(performance.now());
  }

  /** Makes the link worse, to try a game under that. The times are added to the round trip. */
  setFaults({ latencyMs = 0, jitterMs = 0, lossPercent = 0 }): void {
    this.#native?.setFaults(latencyMs, jitterMs, lossPercent / 100);
  }

  /** Gives up the seat. A page that just closes keeps it for a while, so that a reload can return. */
  leave(): void {
    this.#native?.leave();
    this.#tell();
  }

  get #native(): Native | undefined {
    return nativeOf.get(this);
  }

  // A hidden tab's timers hardly run, but its messages still come.
  #receive(message: ArrayBuffer): void {
    this.#native?.receive(message, performance.now());
    this.#keepUp();
  }

  #keepUp(): void {
    if (performance.now() - this.#updatedAt >= 4) this.#update();
  }

  #update(): void {
    if (this.#telling) return;
    this.#native?.update((this.#updatedAt = performance.now()));
    this.#tell();
  }

  #tell(): void {
    const native = this.#native;
    if (!native || this.#telling) return;
    this.#telling = true;
    try {
      this.#tellOf(native);
    } finally {
      this.#telling = false;
    }
    if (this.#status.ending) this.#end(native, this.#status.ending);
  }

  #tellOf(native: Native): void {
    const before = this.#status.scene;
    this.#status = native.status();
    if (this.#status.scene !== before) this.#beginScene(native);
    for (const event of native.takeEvents()) this.#emit('event', event);
    for (let line; (line = native.takeChat()); ) this.#emit('chat', line);
    for (let answer; (answer = native.takeAnswer()); ) this.#emit('answer', answer);
    for (let it; (it = native.takeMessage()); ) this.#emit('message', { name: it.name, value: JSON.parse(it.json) as types.Value });
  }

  #beginScene(native: Native): void {
    const scene = native.scene();
    if (!scene) return;
    const files = (first: number, length: number, type: string) =>
      Array.from({ length: scene.scenery ? length : 0 }, (_, index) => new Blob([native.asset(first + index)!], { type }));
    const { images, sounds } = scene.catalog;
    this.#scene = { ...scene, images: files(1, images, 'image/png'), sounds: files(1 + images, sounds, '') };
    this.#emit('scene', this.#scene);
  }

  #end(native: Native, ending: types.Ending): void {
    this.#rooms = native.rooms();
    clearInterval(this.#timer);
    nativeOf.delete(this);
    native.delete();
    this.#sockets.close();
    this.#cache.close();
    this.#emit('ended', ending);
  }

  #emit<Name extends keyof types.Events>(name: Name, detail: types.Events[Name]): void {
    for (const listener of this.#listeners[name]) {
      try {
        listener(detail);
      } catch (error) {
        // It is reported as any other, and does not cost the player the connection.
        queueMicrotask(() => {
          throw error;
        });
      }
    }
  }
}

/** Joins the server at a link such as ws://localhost:7350. Throws an EndedError if it gets no seat. */
export async function connect(link: string | URL, options: types.Options = {}): Promise<Client> {
  const client = await Client.open(link, options);
  await client.joined();
  return client;
}

/** The rooms that anyone may know of. Throws an EndedError. */
export async function listRooms(
  link: string | URL,
  options: Pick<types.Options, 'password' | 'token' | 'serverKey'> = {},
): Promise<types.ListedRoom[]> {
  const listing: AllOptions = { ...options, art: false, listsRooms: true };
  const client = await Client.open(link, listing);
  const ending = await new Promise<types.Ending>((resolve) => client.on('ended', resolve));
  if (!client.rooms) throw new EndedError(ending);
  return client.rooms;
}
