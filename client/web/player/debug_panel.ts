import type { Client, Overlay } from 'statecraft-client';
import { byId, field, make, setText } from './dom.ts';

function plot(name: string, unit: string, series: number[], leastTop: number): Element[] {
  const svg = (tag: string) => document.createElementNS('http://www.w3.org/2000/svg', tag);
  const top = Math.max(leastTop, 1.2 * Math.max(...series));
  const graph = svg('svg');
  graph.setAttribute('viewBox', `0 0 ${series.length - 1} 1`);
  graph.setAttribute('preserveAspectRatio', 'none');
  graph.appendChild(svg('polyline')).setAttribute('points', series.map((value, index) => `${index},${1 - value / top}`).join(' '));
  return [make('p', {}, name, make('span', {}, `${series.at(-1)?.toFixed(1)} ${unit}`)), graph];
}

/** Chooses what the overlay draws, graphs the link, and makes it worse. */
export class DebugPanel {
  readonly #client: Client;

  constructor(client: Client, signal: AbortSignal) {
    this.#client = client;
    this.open = false;
    byId<HTMLFormElement>('faults').reset();
    this.#setFaults();
    byId('faults').addEventListener('input', () => this.#setFaults(), { signal });
    byId('debug').addEventListener('click', ({ target, detail }) => detail > 0 && target instanceof HTMLElement && target.blur(), { signal });
  }

  get open(): boolean {
    return !byId('debug').hidden;
  }

  set open(open: boolean) {
    byId('debug').hidden = !open;
    this.#client.setInspecting(open);
  }

  get overlay(): Overlay {
    return this.open ? { states: field('states').checked, ranges: field('ranges').checked, bodies: field('bodies').checked } : {};
  }

  show(): void {
    const graphs = this.open && this.#client.graphs();
    if (!graphs) return;
    byId('graphs').replaceChildren(
      ...plot('round trip', 'ms', graphs.roundTripMs, 50),
      ...plot('loss', '%', graphs.lossPercent, 10),
      ...plot('down', 'kB/s', graphs.downKb, 5),
      ...plot('up', 'kB/s', graphs.upKb, 5),
    );
  }

  #setFaults(): void {
    const read = (id: string, unit: string) => {
      setText(field(id).nextElementSibling!, `${field(id).value} ${unit}`);
      return field(id).valueAsNumber;
    };
    this.#client.setFaults({ latencyMs: read('latency', 'ms'), jitterMs: read('jitter', 'ms'), lossPercent: read('loss', '%') });
  }
}
