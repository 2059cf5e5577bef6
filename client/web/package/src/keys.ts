// The keys that the browser keeps: each player's own, and those of servers.
import { socketUrl } from './sockets.ts';

const prefix = 'statecraft.1.';
/** For a browser that refuses storage, they last as long as the page. */
const unstored = new Map<string, string>();

/** The value that is kept under this name, which is `first` if there was none. */
function keep(name: string, first: string): string {
  try {
    const kept = localStorage.getItem(prefix + name);
    if (kept === null) localStorage.setItem(prefix + name, first);
    return kept ?? first;
  } catch {
    if (!unstored.has(name)) unstored.set(name, first);
    return unstored.get(name)!;
  }
}

export function playerKey(name: string): string {
  const random = Array.from(crypto.getRandomValues(new Uint8Array(32)), (byte) => byte.toString(16).padStart(2, '0'));
  return keep(`player.${name.trim().normalize().toLowerCase()}`, random.join(''));
}

/**
 * Trusts a server's first key, and returns why if it has another. With wss the certificate vouches
 * for the server, and an impostor for the page's own server could replace this code too.
 */
export function checkServerKey(url: string, key: string): string | undefined {
  const { protocol, host } = new URL(url);
  if (protocol === 'wss:' || host === globalThis.location?.host || keep(`server.${host}`, key) === key) return undefined;
  return `the key of ${host} has changed, so this may be an impostor; forgetServer() accepts the new one`;
}

/** Accepts whatever key this server has next. */
export function forgetServer(link: string | URL): void {
  const name = `server.${new URL(socketUrl(link)).host}`;
  if (!unstored.delete(name)) localStorage.removeItem(prefix + name);
}
