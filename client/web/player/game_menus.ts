import type { Client, Menu } from 'statecraft-client';
import { byId, fill, make } from './dom.ts';

/** The player's dialogue and inventories. The keys 1 to 9 pick a dialogue's choices. */
export class GameMenus {
  readonly #client: Client;
  #dialogue: Menu | undefined;

  constructor(client: Client, signal: AbortSignal) {
    this.#client = client;
    this.show([]);
    addEventListener('keydown', (event) => {
      const offer = this.#dialogue?.offers[Number(/^Digit([1-9])$/.exec(event.code)?.[1]) - 1];
      if (!offer || !this.#dialogue?.command || event.target !== document.body || event.ctrlKey || event.metaKey || event.altKey) return;
      if (!event.repeat) client.command(this.#dialogue.command, offer.id);
      event.preventDefault();
    }, { signal });
  }

  show(menus: Menu[]): void {
    this.#dialogue = menus.find(({ type }) => type === 'dialogue');
    for (const type of ['dialogue', 'inventory'] as const) {
      const shown = menus.filter((menu) => menu.type === type);
      byId(type).hidden = shown.length === 0;
      fill(byId(type), shown, () => shown.map((menu) => this.#section(menu)));
    }
  }

  #section({ type, title, text, command, offers }: Menu): HTMLElement {
    const buttons = offers.map((offer, index) => make('button', { disabled: !command, onclick: () => this.#client.command(command, offer.id) },
      ...(type === 'dialogue' && index < 9 ? [make('kbd', {}, String(index + 1))] : []), make('bdi', {}, offer.text), make('small', {}, offer.detail)));
    if (type === 'dialogue') return make('div', {}, make('b', { dir: 'auto' }, title), make('p', { dir: 'auto' }, text), ...buttons);
    return make('div', {}, make('b', { dir: 'auto' }, title), ...(buttons.length > 0 ? buttons : [make('p', {}, 'empty')]));
  }
}
