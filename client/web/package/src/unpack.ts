// Reads what ../../bridge/packer.cpp has laid out. Properties are filled in the order written.
import type { Packed } from './native.ts';
import type { Catalog, Entity, Frame, Label, Path, Point, Sprite } from './types.ts';

const forms = ['picture', 'rectangle', 'ellipse'] as const;

class Reader {
  readonly #numbers: Float64Array;
  readonly #texts: string[];
  #at = 0;
  #textAt = 0;

  constructor(packed: Packed) {
    this.#numbers = packed.numbers;
    this.#texts = packed.text.split('\0');
  }

  number(): number {
    return this.#numbers[this.#at++]!;
  }

  flag(): boolean {
    return this.number() !== 0;
  }

  point(): Point {
    return { x: this.number(), y: this.number() };
  }

  /** One number holds both: read the colour, and then the opacity. */
  colour(): number {
    return this.number() >>> 8;
  }

  opacity(): number {
    return (this.#numbers[this.#at - 1]! & 255) / 255;
  }

  oneOf<Item>(items: readonly Item[]): Item {
    return items[this.number()]!;
  }

  text(): string {
    return this.#texts[this.#textAt++]!;
  }

  list<Item>(read: () => Item): Item[] {
    const items: Item[] = [];
    for (let left = this.number(); left > 0; --left) items.push(read());
    return items;
  }
}

export function unpackFrame(packed: Packed): Frame {
  const from = new Reader(packed);
  const sprite = (): Sprite => ({
    form: from.oneOf(forms),
    image: from.number(),
    sourceX: from.number(),
    sourceY: from.number(),
    sourceWidth: from.number(),
    sourceHeight: from.number(),
    x: from.number(),
    y: from.number(),
    width: from.number(),
    height: from.number(),
    angle: from.number(),
    colour: from.colour(),
    opacity: from.opacity(),
  });
  const path = (): Path => ({
    colour: from.colour(),
    opacity: from.opacity(),
    width: from.number(),
    closed: from.flag(),
    points: from.list(() => from.point()),
  });
  const label = (): Label => ({
    x: from.number(),
    y: from.number(),
    colour: from.colour(),
    opacity: from.opacity(),
    large: from.flag(),
    text: from.text(),
  });
  return {
    background: from.colour(),
    zoom: from.number(),
    origin: from.point(),
    sprites: from.list(sprite),
    ground: from.list(path),
    lines: from.list(path),
    labels: from.list(label),
  };
}

export function unpackEntities(packed: Packed, catalog: Catalog): Entity[] {
  const from = new Reader(packed);
  return from.list(() => {
    const kind = from.oneOf(catalog.kinds);
    return {
      kind,
      id: from.number(),
      own: from.flag(),
      x: from.number(),
      y: from.number(),
      z: from.number(),
      size: from.point(),
      facing: from.number(),
      angle: from.number(),
      hp: from.number(),
      maxHp: from.number(),
      name: from.text(),
      team: from.text(),
      layers: kind.layers.map((layer) => ({
        state: from.oneOf(layer.states),
        phase: from.number(),
        clips: from.list(() => ({
          clip: from.oneOf(kind.clips),
          weight: from.number(),
          phase: from.number(),
          frame: from.number(),
          mirrored: from.flag(),
        })),
      })),
      values: new Map(kind.values.map((name) => [name, from.number()])),
    };
  });
}
