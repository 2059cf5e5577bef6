import type { Client, Command, Panels, Scene } from 'statecraft-client';
import { byId, fill, make, setText } from './dom.ts';

const announcementMs = 3000;

/** The panels around the map: the character, the match and its commands, the scores and the keys. */
export class Hud {
  readonly #client: Client;
  #announcement = { text: '', until: 0 };

  constructor(client: Client, signal: AbortSignal) {
    this.#client = client;
    const scores = byId('scores');
    scores.hidden = matchMedia('(max-width: 700px), (max-height: 500px)').matches;
    byId('open-scores').onclick = () => (scores.hidden = !scores.hidden);
    byId('next').onclick = () => client.watch();
    // Space and Enter are the game's, so a button that is clicked must not keep the keyboard.
    byId('hud').addEventListener('click', (event) => event.detail > 0 && event.target instanceof HTMLButtonElement && event.target.blur(), { signal });
    client.on('scene', (scene) => this.#showScene(scene));
    client.on('chat', ({ text, announcement }) => {
      if (announcement) this.#announcement = { text, until: performance.now() + announcementMs };
    });
  }

  show(panels: Panels | undefined): void {
    if (!panels) return;
    const { character, gauges, scores, roomStates, roomValues, playhead } = panels;
    byId('character').hidden = character === undefined;
    fill(byId('character'), [character, gauges], () => [
      make('b', { dir: 'auto' }, character ?? ''),
      ...gauges.map(({ text, type, share }) => {
        const line = make('p', { className: type }, text);
        line.style.setProperty('--share', `${share * 100}%`);
        return line;
      }),
    ]);

    byId('commands').hidden = !panels.showsCommands;
    byId('match').hidden = !panels.showsCommands && roomStates.length === 0;
    const values = playhead ? [...roomValues, playhead] : roomValues;
    fill(byId('match-state'), [roomStates, values], () => [
      ...roomStates.map((state) => make('b', {}, state)),
      ...values.map((value) => make('span', {}, value)),
    ]);
    const recording = this.#client.playhead;
    for (const [name, value] of recording ? Object.entries({ seek: recording.seconds, speed: recording.speed }) : []) {
      const slider = document.querySelector<HTMLInputElement>(`#commands [name=${name}]:not(:active)`);
      if (slider && (value > 0 || name === 'seek')) slider.valueAsNumber = value;
    }

    byId('open-scores').hidden = scores.length === 0;
    setText(byId('open-scores'), `${scores.length} here`);
    fill(byId('score-rows'), scores, () => scores.map(({ name, team, score, own }) =>
      make('tr', { className: own ? 'own' : '' }, make('td', {}, make('bdi', {}, name)), make('td', {}, team), make('td', {}, score))));
    setText(byId('notice'), panels.notice || (performance.now() < this.#announcement.until ? this.#announcement.text : ''));
  }

  #showScene({ catalog, help }: Scene): void {
    const { spectating } = this.#client;
    byId('next').hidden = !spectating;
    byId('commands').replaceChildren(...catalog.commands.filter(({ byMenu }) => !byMenu).map((command) => this.#control(command)));
    const keys = [...(spectating ? [{ action: 'next player', key: 'Tab' }] : help), { action: 'chat', key: 'Enter' }];
    byId('help').replaceChildren(...keys.map(({ action, key }) => make('span', {}, make('kbd', {}, key), action)));
  }

  #control({ name, takes, choices, least, most }: Command): HTMLElement {
    const button = (text: string, argument = '') => make('button', { onclick: () => this.#client.command(name, argument) }, text);
    if (takes === 'nothing') return button(name);
    if (takes === 'choice' || takes === 'bool')
      return make('span', {}, name, ...(takes === 'bool' ? ['true', 'false'] : choices).map((choice) => button(choice, choice)));
    if (takes === 'text') {
      const line = make('input', { maxLength: 400, enterKeyHint: 'send', dir: 'auto' });
      const send = (event: Event) => {
        event.preventDefault();
        this.#client.command(name, line.value.toWellFormed());
        line.value = '';
        line.blur();
      };
      return make('form', { onsubmit: send }, make('label', {}, name, line));
    }
    const slider = make('input', { type: 'range', name, min: String(least), max: String(most), step: takes === 'int' ? '1' : 'any' });
    const shown = make('output');
    slider.oninput = () => setText(shown, String(Number(slider.valueAsNumber.toFixed(2))));
    slider.onchange = () => {
      this.#client.command(name, slider.value);
      if (this.#client.playhead) setText(shown, '');
    };
    slider.onpointerup = () => slider.blur();
    slider.value = String(least);
    return make('label', {}, name, slider, shown);
  }
}
