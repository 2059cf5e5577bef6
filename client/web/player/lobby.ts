import { listRooms, type ListedRoom, type Options } from 'statecraft-client';
import { byId, field, fill, make, setText, showScreen } from './dom.ts';
import { placeFrom, server } from './links.ts';
import { recall, remember } from './memory.ts';

const form = byId<HTMLFormElement>('join');
const listPeriodMs = 5000;

/** The first screen: a name, a password if there is one, and the rooms. */
export class Lobby {
  #chosen: ((options: Options) => void) | undefined;
  #token = '';
  #timer = 0;
  /** Wrong passwords count against the address, so one is not tried again by itself. */
  #refused: string | undefined;

  constructor() {
    field('name').value = recall('localStorage', 'name');
    form.addEventListener('submit', (event) => {
      event.preventDefault();
      const button = event.submitter?.id;
      const place = placeFrom(field('room').value.trim());
      this.#choose(button === 'private' ? { makePrivate: true } : { ...place, spectate: button === 'watch' });
    });
    form.addEventListener('input', () => (byId('problem').hidden = true));
    field('room').addEventListener('input', () => this.#showDestination());
    field('password').addEventListener('change', () => void this.#list());
  }

  /** Asks the server what it is. */
  async introduce(): Promise<void> {
    const about = (await (await fetch('about.json')).json()) as { title: string; password: boolean };
    setText(byId('title'), (document.title = about.title));
    byId('password-row').hidden = !about.password;
    field('password').required = about.password;
  }

  /** Shows itself, filled in from `options`, until the player has chosen. */
  ask(options: Options, problem: string): Promise<Options> {
    showScreen('lobby');
    setText(byId('problem'), problem);
    byId('problem').hidden = !problem;
    if (options.name) field('name').value = options.name;
    field('room').value = options.invite || options.room || '';
    byId<HTMLDetailsElement>('more').open = options.spectate ?? false;
    this.#token = options.token ?? '';
    this.#showDestination();
    if (matchMedia('(pointer: fine)').matches) field(problem.includes('password') ? 'password' : 'name').focus();
    void this.#list();
    return new Promise((resolve) => (this.#chosen = resolve));
  }

  #showDestination(): void {
    const { room, invite } = placeFrom(field('room').value.trim());
    setText(byId('destination'), invite ? 'You are invited to a private room.' : `Room: ${room}`);
    byId('destination').hidden = !invite && !room;
  }

  #choose(place: Options): void {
    if (!form.reportValidity()) return;
    const name = field('name').value.trim();
    remember('localStorage', 'name', name);
    clearTimeout(this.#timer);
    this.#chosen?.({ ...place, name, password: field('password').value, token: this.#token });
    this.#chosen = undefined;
  }

  async #list(): Promise<void> {
    const { value: password, required } = field('password');
    let rooms: ListedRoom[] = [];
    if (!document.hidden && (password || !required) && password !== this.#refused) {
      rooms = await listRooms(server, { password, token: this.#token }).catch((error: { reason?: string }) => {
        if (error.reason === 'refused') this.#refused = password;
        return [];
      });
    }
    byId('room-list').hidden = rooms.length === 0;
    fill(byId('rooms'), rooms, () => rooms.map((room) => this.#row(room)));
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#chosen && void this.#list(), listPeriodMs);
  }

  #row(room: ListedRoom): HTMLElement {
    const facts = [`${room.players} of ${room.seats}`, room.state, room.locked ? 'locked' : ''].filter(Boolean);
    const closed = room.locked || room.players >= room.seats;
    return make('li', {},
      make('div', {}, make('b', { dir: 'auto' }, room.name), make('small', {}, facts.join(' · '))),
      make('button', { onclick: () => this.#choose({ room: room.name, spectate: true }) }, 'Watch'),
      make('button', { onclick: () => this.#choose({ room: room.name }), disabled: closed }, 'Join'));
  }
}
