// Carries the protocol's datagrams over WebSocket. Like a network, it may lose any of them.

const silenceMs = 3000;
const connectMs = 8000;
const retryMs = 400;
const mostWaiting = 4;
const mostBufferedBytes = 16_384;

interface Line {
  socket: WebSocket;
  /** When it was made, opened or last heard from. */
  aliveAt: number;
  usedAt: number;
  waiting: Uint8Array<ArrayBuffer>[];
}

/** A link such as http://host:7350/?room=den, or just host:7350, as the WebSocket's URL. */
export function socketUrl(link: string | URL): string {
  const secure = globalThis.location?.protocol === 'https:';
  const url = new URL(String(link).includes('://') ? link : `${secure ? 'wss' : 'ws'}://${link}`);
  if (!/^(http|ws)s?:$/.test(url.protocol)) throw new TypeError(`${link} is not a ws, wss, http or https link`);
  return `${url.protocol.replace('http', 'ws')}//${url.host}${url.pathname}`;
}

/** One socket for each server of a fleet that the client is talking to. */
export class Sockets {
  readonly #lines = new Map<string, Line>();
  readonly #receive: (message: ArrayBuffer) => void;
  readonly #wake: () => void;

  /** `wake` is called when a socket that has closed can be tried again. */
  constructor(receive: (message: ArrayBuffer) => void, wake: () => void) {
    this.#receive = receive;
    this.#wake = wake;
  }

  send(message: Uint8Array<ArrayBuffer>, url: string): void {
    const now = performance.now();
    for (const [other, line] of this.#lines) {
      if (other !== url && now - line.usedAt > silenceMs) this.#drop(other);
    }
    const line = this.#lineTo(url, now);
    if (!line) return;
    line.usedAt = now;
    if (line.socket.readyState === WebSocket.CONNECTING) {
      line.waiting = [...line.waiting, message.slice()].slice(-mostWaiting);
    } else if (line.socket.readyState === WebSocket.OPEN && line.socket.bufferedAmount < mostBufferedBytes) {
      line.socket.send(message.slice());
    }
  }

  close(): void {
    for (const url of this.#lines.keys()) this.#drop(url);
  }

  // A socket whose network has gone does not close by itself, so a silent one is replaced too.
  #lineTo(url: string, now: number): Line | undefined {
    const old = this.#lines.get(url);
    if (old && now - old.aliveAt < ([connectMs, silenceMs][old.socket.readyState] ?? retryMs)) return old;
    this.#drop(url);
    let socket: WebSocket;
    try {
      socket = new WebSocket(socketUrl(url));
    } catch {
      // A fleet may name a server that this page is not allowed to reach.
      return undefined;
    }
    const line: Line = { socket, aliveAt: now, usedAt: now, waiting: [] };
    socket.binaryType = 'arraybuffer';
    socket.addEventListener('open', () => {
      line.aliveAt = performance.now();
      for (const message of line.waiting.splice(0)) socket.send(message);
    });
    socket.addEventListener('message', ({ data }) => {
      line.aliveAt = performance.now();
      if (data instanceof ArrayBuffer) this.#receive(data);
    });
    // A hidden tab's repeating timers may run once a minute, but a fresh one runs within a second.
    socket.addEventListener('close', () => setTimeout(this.#wake, retryMs));
    this.#lines.set(url, line);
    return line;
  }

  #drop(url: string): void {
    this.#lines.get(url)?.socket.close();
    this.#lines.delete(url);
  }
}
