// A link says where to play: ?room=den or ?invite=CODE, with &watch, &name=Ada and &token=... as
// wanted. The same can come after a #, which keeps it out of a proxy's log.
import type { Options, Scene } from 'statecraft-client';

export const server = new URL('.', location.href).href;

/** Whether to predict, which `?predict=off` stops. */
export const predict = new URLSearchParams(location.search).get('predict') !== 'off';

export function readLink(): Options {
  const given = new URLSearchParams(`${location.search.slice(1)}&${location.hash.slice(1)}`);
  const text = (name: string) => given.get(name)?.trim() ?? '';
  return { name: text('name'), room: text('room'), invite: text('invite'), token: text('token'), spectate: given.has('watch') };
}

/** For anybody, so it has no name in it. */
export function linkTo(scene: Scene): string {
  return `${server}?${new URLSearchParams(scene.invite ? { invite: scene.invite } : { room: scene.room })}`;
}

/** What somebody has typed: a room's name, or an invite code. */
export function placeFrom(text: string): Options {
  return /^([0-9a-z]{4}-){3}[0-9a-z]{4}$/i.test(text) ? { invite: text } : { room: text };
}
