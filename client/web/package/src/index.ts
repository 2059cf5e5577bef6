export { Client, connect, EndedError, listRooms } from './client.ts';
export { Controls } from './controls.ts';
export { forgetServer } from './keys.ts';
export { load } from './native.ts';
export type * from './types.ts';
